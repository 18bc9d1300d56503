"""Builds the robot and the agent that the settings describe."""
