"""Scores and pictures of a run."""
