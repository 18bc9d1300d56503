"""Policies, checkpoints, step logs and the run folder that holds them."""
