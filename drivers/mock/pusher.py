"""A scripted box-pusher."""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from trundle.drivers.mock.record import record
from trundle.robot.clock import Clock, SimulatedClock
from trundle.robot.errors import InputError
from trundle.robot.interface import checked_action
from trundle.robot.pusher import Base, Body, Echoes, Move, Odometry, PusherRobot, Reading
from trundle.robot.pusher.reading import CENTRE, SONARS
from trundle.robot.settings import Settings

Range = Annotated[float, Field(ge=0, allow_inf_nan=True)]


class Cue(Settings):
    """One scripted reading. Give the body's sonars as `gates` or as `ranges_m`, left to right."""

    gates: str | None = Field(None, pattern=r"(?i)^[NF.]{1,8}$")
    """A letter for each sonar: N for NEAR, F for FAR, or a dot for nothing."""
    ranges_m: tuple[Range, ...] | None = Field(None, min_length=1, max_length=SONARS)
    """A range for each sonar, in place of gates."""
    bump: bool = False
    """Whether BUMP is on."""
    stuck: bool = False
    """The wheels are blocked during the move that leads to this reading."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.gates and self.ranges_m:
            raise ValueError("give gates or ranges_m, not both")
        return self

    def check_fits(self, body: Body) -> None:
        given = len(self.gates or self.ranges_m or body.sonars)
        if given != len(body.sonars):
            raise InputError(
                f"a cue has {given} sonars, but robot.sonars lists {len(body.sonars)}. "
                "Give one gate or range for each."
            )
        if self.stuck and not body.encoders:
            raise InputError(
                "a cue has stuck = true, but without encoders STUCK comes from the ranges. "
                "Repeat the ranges of the cue before it instead."
            )

    def ranges_on(self, body: Body) -> tuple[float, ...]:
        if self.ranges_m:
            return self.ranges_m
        near_m = (max(body.sonar_min_m, body.bump_range_m) + body.near_m) / 2
        distances_m = {"N": near_m, "F": (body.near_m + body.far_m) / 2, ".": math.inf}
        ranges_m = [distances_m[gate] for gate in (self.gates or "." * len(body.sonars)).upper()]
        if self.bump and body.bump == "sonar":
            middle = [sonar for slot, sonar in enumerate(body.slots) if CENTRE >> slot & 1]
            ranges_m[max(sonar for sonar in middle if sonar is not None)] = body.sonar_min_m
        return tuple(ranges_m)


class Script(Settings):
    """The `[mock]` section of a launch file."""

    cues: tuple[Cue, ...] = Field((Cue(),), min_length=1)
    """The readings to give, in turn."""


class MockPusher(PusherRobot):
    """Each `reset` and `step` gives the next cue. After the last one, the script starts again."""

    def __init__(
        self, cues: Sequence[Cue] = (), body: Body | None = None, clock: Clock | None = None
    ) -> None:
        body = body or Body()
        for cue in cues:
            cue.check_fits(body)
        self._wheelbase = _ScriptedBase(body)
        super().__init__(self._wheelbase, body, clock or SimulatedClock())
        self._cues = cycle(cues or [Cue()])
        self._moves = record()

    @property
    def moves(self) -> list[Move]:
        """The moves asked for, oldest first."""
        return list(self._moves)

    @property
    def setpoints(self) -> list[tuple[float, float]]:
        """The speed in m/s and the turn rate in rad/s of each tick, oldest first."""
        return list(self._wheelbase.setpoints)

    @property
    def motors_on(self) -> bool:
        return self._wheelbase.enabled

    def _reset(self) -> Reading:
        self._wheelbase.cue = next(self._cues)
        return super()._reset()

    def _step(self, action: Any) -> Reading:
        self._moves.append(Move(checked_action(action, len(Move))))
        self._wheelbase.cue = next(self._cues)
        return super()._step(action)


class _ScriptedBase(Base):
    period_s = response_s = 0.1

    def __init__(self, body: Body) -> None:
        self._body = body
        self._odometry = Odometry(0.0, 0.0, 0.0, moving=False)
        self.cue = Cue()
        self.enabled = False
        self.setpoints = record()

    def drive(self, speed_m_per_s: float, turn_rad_per_s: float) -> None:
        self.setpoints.append((speed_m_per_s, turn_rad_per_s))
        driven_s = 0.0 if self.cue.stuck else self.period_s
        self._odometry = self._odometry.after(
            self.period_s, speed_m_per_s * driven_s, turn_rad_per_s * driven_s
        )

    def odometry(self) -> Odometry:
        return self._odometry

    def echoes(self) -> Echoes:
        return Echoes(self._odometry.time_s, self.cue.ranges_on(self._body), self.cue.bump)

    def enable(self) -> None:
        self.enabled = True

    def disable(self) -> None:
        self.enabled = False
