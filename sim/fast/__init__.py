"""Compiled models that compute a whole decision at once."""

from trundle.sim.fast.base import PlanarBase
from trundle.sim.fast.pusher import PlanarPusher, planar_pusher
from trundle.sim.fast.robot import FastRobot

__all__ = ["FastRobot", "PlanarBase", "PlanarPusher", "planar_pusher"]
