"""Every fault that an emulated robot can be given, by name."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from typing import Any

from trundle.drivers.emulation.emulator import Emulator
from trundle.robot.cartpole import Cart
from trundle.robot.device import Device
from trundle.robot.errors import InputError
from trundle.robot.pusher import Base
from trundle.robot.stumpy import Crawler


class Unsupported(InputError):
    """This emulator cannot act out that fault."""


class Injector:
    """Spoils the line, the firmware and the simulated `device` behind it, until `clear`."""

    def __init__(self, emulator: Emulator, device: Device) -> None:
        self._emulator = emulator
        self._device = device
        self._at_first = replace(emulator.faults)

    def drop(self, share: float = 1.0) -> None:
        """Lose this share of the frames in each direction."""
        self._emulator.faults.drop_share = _checked_share(share)

    def corrupt(self, share: float = 1.0) -> None:
        """Damage one byte in this share of the frames in each direction."""
        self._emulator.faults.corrupt_share = _checked_share(share)

    def delay(self, duration_s: float) -> None:
        """Hold back every frame in each direction."""
        if not 0 <= duration_s <= 10:
            raise InputError(f"a delay of {duration_s} s is out of range. Give 0 to 10.")
        self._emulator.faults.delay_s = duration_s

    def unplug(self) -> None:
        """Pull the cable. The robot runs on, from its battery."""
        self._emulator.faults.unplugged = True

    def reboot(self) -> None:
        """Restart the firmware, as a dip in its power does. The port stays open."""
        self._feature("reboot")()

    def stall(self) -> None:
        """Block the motors."""
        if not vars(self._device).keys() & _DRIVES:
            vars(self._device).update(_blocked(self._device))

    def dead_sonar(self, number: int) -> None:
        """Make one sonar stop reporting. 0 is the leftmost."""
        dead = self._feature("dead_sonars")
        if not isinstance(self._device, Base):
            raise Unsupported("this robot has no sonars. Choose another fault.")
        sonars = len(self._device.echoes().ranges_m)
        if number not in range(sonars):
            raise InputError(f"there is no sonar {number}. Give 0 to {sonars - 1}.")
        dead.add(int(number))

    def clear(self) -> None:
        """Take every fault away but those of the launch file."""
        for field in fields(self._at_first):
            setattr(self._emulator.faults, field.name, getattr(self._at_first, field.name))
        getattr(self._emulator, "dead_sonars", set()).clear()
        for name in _DRIVES:
            vars(self._device).pop(name, None)

    def _feature(self, name: str) -> Any:
        if not hasattr(self._emulator, name):
            kind = type(self._emulator).__name__
            raise Unsupported(f"{kind} has no {name}. Choose another fault.")
        return getattr(self._emulator, name)


_DRIVES = {"drive", "push"}


def _blocked(device: Device) -> dict[str, Callable[..., None]]:
    """Return a stand-in for the device's one powered method, in which only time passes."""
    if isinstance(device, Cart):
        name, idle = "push", partial(device.push, 0.0)
    elif isinstance(device, Crawler):
        name, idle = "drive", partial(device.drive, device.sample().angles)
    else:
        assert isinstance(device, Base)
        name, idle = "drive", partial(device.drive, 0.0, 0.0)
    return {name: lambda *setpoints: idle()}


def _checked_share(share: float) -> float:
    if not 0 <= share <= 1:
        raise InputError(f"a share of {share} is out of range. Give 0 to 1.")
    return share
