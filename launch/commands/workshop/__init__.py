"""What gets a robot from the box to its first run: ports, check, teleop, emulate and firmware."""
