"""What every device has, whichever rig it belongs to."""


class Device:
    """The thin part that differs between backends. Any method may raise `RobotFault`."""

    def enable(self) -> None:
        """Power the motors, at rest."""

    def disable(self) -> None:
        """Stop and unpower the motors. Raise if the device does not confirm it."""

    def ping(self) -> None:
        """With the motors off, ask for an answer and await it. This renews `round_trip_s`."""
        self.disable()

    def close(self) -> None:
        """Let go of the port or the simulator."""

    def health(self) -> dict[str, float]:
        """Return counters of link quality."""
        return {}
