"""Compiled models that compute a whole decision at once."""

from trundle.sim.fast.robot import FastRobot

__all__ = ["FastRobot"]
