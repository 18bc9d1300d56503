"""What may be wrong with any robot's world, as a launch file describes it."""

from typing import Annotated, Any, Self

from trundle.robot.ranges import Ranged, highest, within
from trundle.robot.settings import Settings


class Flaws(Settings):
    """The part of `[world]` that every robot has. A flaw's default is to be absent."""

    delay_s: Annotated[Ranged, within(0, 1)] = 0
    """From a command to the reading that shows it, beyond the period that it takes anyway."""
    jitter_s: Annotated[Ranged, within(0, 0.5)] = 0
    """Each command is later still, by a time drawn from 0 up to this."""
    motor_gain: Annotated[Ranged, within(0, 3)] = 1
    """What a motor gives, over what it is asked for."""

    @property
    def longest_delay_s(self) -> float:
        return highest(self.delay_s) + highest(self.jitter_s)

    def differs_from(self, perfect: Settings) -> bool:
        """Say whether any of the settings in `perfect` has another value here."""
        return any(getattr(self, name) != value for name, value in perfect)

    def noiseless(self) -> Self:
        """Return this world without what is drawn at each step: noise, jitter and dropouts."""
        chance = ("noise", "jitter", "dropout")
        off: dict[str, Any] = {name: 0.0 for name, _ in self if any(w in name for w in chance)}
        return self.model_copy(update=off)
