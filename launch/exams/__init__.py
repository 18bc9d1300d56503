"""Scores for what a controller knows, where the right answers can be computed."""
