"""What can be launched and set, read from the registries and the settings models."""
