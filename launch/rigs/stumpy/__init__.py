"""Stumpy, the crawler."""
