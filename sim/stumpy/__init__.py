"""Stumpy's ground and flaws, which both simulators share."""
