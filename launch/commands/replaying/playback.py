"""A tape in the three roles that a run needs: the robot, the step log and the operator.

So a replay is the run's own loop, guard and pauses once more, and no copy of their logic.
"""

import math
from collections.abc import Callable
from typing import Any

from trundle.launch.commands.replaying.tape import Cue, Tape
from trundle.launch.rigs.rig import Rig
from trundle.launch.running.operator import Operator
from trundle.robot import Robot
from trundle.robot.errors import Halted

COMPARED = ("step", "trial", "driver", "behaviour", "requested", "reward", "failed")


class EndOfTape(Exception):
    """The run was stopped or killed within a decision."""


class Differs(Exception):
    """The replay has left the run."""

    def __init__(self, step: int, what: str, logged: object, replayed: object) -> None:
        super().__init__(step, what, logged, replayed)


class LoggedRobot(Robot[Any]):
    """Gives the logged readings, whatever it is asked to do.

    If not `exact`, it lets trials be cut otherwise than the run cut them.
    """

    def __init__(self, tape: Tape, rig: Rig, exact: bool) -> None:
        super().__init__()
        self.cue = Cue("end", {})
        self._tape, self._exact = tape, exact
        self._measures = (math.nan,) * len(rig.measures)

    def read(self) -> Any:
        return self.cue.reading

    def measures(self) -> tuple[float, ...]:
        return self._measures

    def _reset(self) -> Any:
        if self._next_kind() == "start":
            self.cue = self._tape.take()
        elif self._exact or self.cue.reading is None:
            raise Differs(self._tape.next.message["step"], "the trial", "going on", "over")
        return self.cue.reading

    def _step(self, action: Any) -> Any:
        if self._next_kind() == "step":
            self.cue = self._tape.take()
            return self.cue.reading
        if self._exact:
            raise Differs(self._tape.next.message["step"] + 1, "the trial", "over", "going on")
        raise Halted("the run began a new trial here.")

    def _next_kind(self) -> str:
        kind = self._tape.next.kind
        if kind == "end":
            raise EndOfTape
        if kind in ("pause", "idle pause"):
            raise Halted("the run was paused here.")
        return kind

    def _idle(self) -> None:
        self._next_kind()

    def _enable(self) -> None:
        pass

    _disable = _close = _enable


class Comparer:
    """Takes the place of the step log, and holds each step against the logged one."""

    def __init__(self, tape: Tape, robot: LoggedRobot, rig: Rig, exact: bool) -> None:
        self._tape, self._robot, self._rig, self._exact = tape, robot, rig, exact

    def add(self, topic: str, message: dict[str, Any]) -> None:
        if topic == "event" and message["kind"] == "pause" and "pause" in self._tape.next.kind:
            self._tape.take()
        elif topic == "step" and self._exact:
            logged = self._robot.cue.message
            for key in COMPARED:
                if logged.get(key) != message[key]:
                    values = (self._named(key, side.get(key)) for side in (logged, message))
                    raise Differs(
                        logged["step"], "the action" if key == "requested" else key, *values
                    )

    def close(self) -> None:
        pass

    def _named(self, key: str, value: Any) -> Any:
        actions = self._rig.actions
        return actions[value] if key == "requested" and value in range(len(actions)) else value


class LoggedOperator(Operator):
    """Pauses where the run's operator did, and ends the run where the log ends."""

    def __init__(self, tape: Tape, say: Callable[[str], None]) -> None:
        super().__init__()
        self._tape, self._say = tape, say

    def say(self, message: str) -> None:
        self._say(message)

    def allows(self) -> int | None:
        return {"end": None, "idle pause": 0}.get(self._tape.next.kind, 1)

    def attends(self) -> bool:
        return self._tape.next.kind == "pause"

    def resumes(self) -> bool:
        return True
