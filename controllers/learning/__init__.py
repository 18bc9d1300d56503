"""Learners over numbered states and actions. They know nothing of any rig."""
