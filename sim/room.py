"""The public name of a box-pusher's `[world]` section."""

from trundle.sim.pusher.room import Room

__all__ = ["Room"]
