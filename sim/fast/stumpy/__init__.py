"""Stumpy in the plane."""
