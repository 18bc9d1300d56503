"""A Stumpy for tests: scripted travel in, recorded commands out.

It has no physics, and its servos are perfect. Moves, poses and arming are the real ones.
"""

from collections.abc import Sequence
from itertools import cycle
from typing import Annotated, Any

from pydantic import Field

from trundle.drivers.mock.record import record
from trundle.robot.clock import Clock, SimulatedClock
from trundle.robot.interface import checked_action
from trundle.robot.settings import Settings
from trundle.robot.stumpy import Angles, Body, Crawler, Move, Pose, Reading, Sample, StumpyRobot

Travel = Annotated[float, Field(allow_inf_nan=True)]  # So that a script can break the encoder.


class StumpyScript(Settings):
    """The `[mock]` section of Stumpy's launch file."""

    travels_m: tuple[Travel, ...] = Field((0.0,), min_length=1)
    """How far the wheel rolls in each move, in turn."""


class MockStumpy(StumpyRobot):
    """Starts in pose 0,0. Each move rolls the next travel, and after the last they start again."""

    def __init__(
        self, travels_m: Sequence[float] = (), body: Body | None = None, clock: Clock | None = None
    ) -> None:
        body = body or Body()
        self._ideal = _IdealCrawler(body.angles(Pose(0, 0)))
        super().__init__(self._ideal, body, clock or SimulatedClock())
        self._travels_m = cycle(travels_m or [0.0])
        self._moves = record()

    @property
    def moves(self) -> list[Move]:
        """The moves asked for, oldest first."""
        return list(self._moves)

    @property
    def setpoints(self) -> list[Angles]:
        """The servos' targets at each powered tick, oldest first."""
        return list(self._ideal.setpoints)

    @property
    def motors_on(self) -> bool:
        return self._ideal.enabled

    def _step(self, action: Any) -> Reading:
        self._moves.append(Move(checked_action(action, len(Move))))
        self._ideal.travel_m += next(self._travels_m)
        return super()._step(action)


class _IdealCrawler(Crawler):
    period_s = 0.02

    def __init__(self, angles: Angles) -> None:
        self._time_s = 0.0
        self._angles = angles
        self.travel_m = 0.0
        self.enabled = False
        self.setpoints = record()

    def drive(self, angles: Angles) -> None:
        self._time_s += self.period_s
        if self.enabled:
            self._angles = angles
            self.setpoints.append(angles)

    def sample(self) -> Sample:
        return Sample(self._time_s, self._angles, self.travel_m)

    def enable(self) -> None:
        self.enabled = True

    def disable(self) -> None:
        self.enabled = False
