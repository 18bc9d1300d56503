"""The control loop, and what runs it from arming to the last save."""
