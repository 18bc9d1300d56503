"""The helicopter's task, its baseline, and a learner that builds its own simulator."""
