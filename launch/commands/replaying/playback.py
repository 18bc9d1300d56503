"""A tape in the three roles that a run needs: the robot, the step log and the operator.

So a replay is the run's own loop, guard and pauses once more, and no copy of their logic.
"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from trundle.launch.commands.replaying.tape import Cue, Tape
from trundle.launch.rigs.rig import Rig
from trundle.launch.running.job import Recording
from trundle.launch.running.operator import Operator
from trundle.launch.wiring.backends import Connection
from trundle.robot import Robot, SimulatedClock
from trundle.robot.errors import Halted

COMPARED = ("step", "trial", "driver", "behaviour", "requested", "reward", "failed")


class EndOfTape(Exception):
    """The run was stopped or killed within a decision."""


class Playback:
    """If not `exact`, nothing is compared, and trials may end where the run's did not."""

    def __init__(self, log: Path, rig: Rig, exact: bool, say: Callable[[str], None]) -> None:
        self._tape = tape = Tape(log, rig)
        robot = LoggedRobot(tape, rig, exact)
        self._comparer = Comparer(tape, robot, rig, exact)
        connection = Connection(robot, f"a replay of {log}", SimulatedClock())
        self.recording = Recording(connection, self._comparer)
        self.operator = LoggedOperator(tape, say)

    @property
    def steps(self) -> int:
        """How many decisions have been played, short of any that differs."""
        return self._comparer.steps

    def check_used_up(self) -> None:
        """Once the replay is over, the run must be too."""
        tape = self._tape
        while tape.next.kind not in ("step", "end"):
            tape.take()
        if tape.next.kind == "step":
            raise tape.differs(tape.next.message["step"], "the run", "going on", "over")


class LoggedRobot(Robot[Any]):
    """Gives the logged readings, whatever it is asked to do."""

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
            raise self._tape.differs(
                self._tape.next.message["step"], "the trial", "going on", "over"
            )
        return self.cue.reading

    def _step(self, action: Any) -> Any:
        if self._next_kind() == "step":
            self.cue = self._tape.take()
            return self.cue.reading
        if self._exact:
            step = self._tape.next.message["step"] + 1
            raise self._tape.differs(step, "the trial", "over", "going on")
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
        self.steps = 0

    def add(self, topic: str, message: dict[str, Any]) -> None:
        if topic == "event" and message["kind"] == "pause" and "pause" in self._tape.next.kind:
            self._tape.take()
        elif topic == "step":
            if self._exact:
                self._compare(self._robot.cue.message, message)
            self.steps += 1

    def close(self) -> None:
        pass

    def _compare(self, logged: dict[str, Any], replayed: dict[str, Any]) -> None:
        for key in COMPARED:
            what, was, now = key, logged.get(key), replayed[key]
            if was != now:
                if key == "requested":
                    what, was, now = "the action", *map(self._rig.action_name, (was, now))
                raise self._tape.differs(logged["step"], what, was, now)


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
