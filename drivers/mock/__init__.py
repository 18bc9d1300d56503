"""Robots for tests: scripted readings in, recorded commands out.

They have no physics. Their moves, limits and arming are the real ones.
"""

from trundle.drivers.mock.cartpole import CartCue, MockCartPole
from trundle.drivers.mock.pusher import Cue, MockPusher
from trundle.drivers.mock.stumpy import MockStumpy

__all__ = ["CartCue", "Cue", "MockCartPole", "MockPusher", "MockStumpy"]
