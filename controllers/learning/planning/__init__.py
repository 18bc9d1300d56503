"""Learning a model of the world, and planning in it."""
