"""Backgammon: it learns by playing itself, and is scored against a fixed opponent."""
