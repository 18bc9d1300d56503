"""A person plays a game against a controller, in the terminal."""
