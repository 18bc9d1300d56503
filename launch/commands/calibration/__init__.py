"""Fits the simulator to what a robot sensed, and writes a launch file for it."""
