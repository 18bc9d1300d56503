"""From a launch file and its overrides to checked settings."""
