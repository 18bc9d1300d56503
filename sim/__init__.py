"""Simulated worlds: compiled models in `fast`, and PyBullet in `bullet`."""
