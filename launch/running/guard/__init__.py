"""Guarded learning: only a policy that has beaten the deployed one on the robot is saved."""
