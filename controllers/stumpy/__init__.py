"""Stumpy's task, and its defaults for the general learners."""
