"""Worlds in PyBullet. PyBullet itself is imported only when one is built."""

from trundle.sim.bullet.client import available

__all__ = ["available"]
