"""Takes one job from wiring to the last save."""
