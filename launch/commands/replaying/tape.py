"""The messages of a step log that move a replay on, one at a time and checked."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError

from trundle.launch.commands.replaying.outcome import Difference
from trundle.launch.rigs.rig import Rig
from trundle.launch.storage.log_reader import read_log
from trundle.launch.storage.messages import WHILE_IDLE, Messages, Start, Step
from trundle.robot import InputError

Kind = Literal["start", "step", "pause", "idle pause", "end"]


class Differs(Exception):
    """The replay has left the run."""

    def __init__(self, difference: Difference) -> None:
        super().__init__(difference)
        self.difference = difference


class Cue(NamedTuple):
    kind: Kind
    message: dict[str, Any]
    reading: Any = None


class Tape:
    def __init__(self, path: Path, rig: Rig) -> None:
        self.path, self._rig, self._messages = path, rig, Messages(rig)
        self._cues = self._read()
        self.next = next(self._cues)

    def take(self) -> Cue:
        taken, self.next = self.next, next(self._cues)
        return taken

    def differs(self, step: int, what: str, logged: object, replayed: object) -> Differs:
        return Differs(Difference(str(self.path), step, what, logged, replayed))

    def _read(self) -> Iterator[Cue]:
        last_step = None
        for topic, message in read_log(self.path):
            if topic == "event" and message.get("kind") == "pause":
                yield Cue("idle pause" if message.get("detail") == WHILE_IDLE else "pause", message)
            elif topic in ("start", "step"):
                cue = self._checked("step" if topic == "step" else "start", message)
                steps_before = message["step"] - 1 if topic == "step" else message["step"]
                if last_step is not None and steps_before != last_step:
                    raise InputError(
                        f"{self.path} lacks what came after step {last_step:,}: the disk fell "
                        "behind, or the file is damaged. Nothing can be replayed across a gap."
                    )
                last_step = message["step"]
                yield cue
        while True:
            yield Cue("end", {})

    def _checked(self, kind: Kind, message: dict[str, Any]) -> Cue:
        try:
            (Step if kind == "step" else Start).model_validate(message)
            reading = self._messages.reading(message["reading"])
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
            raise InputError(
                f"{self.path} is not a log of a {self._rig.name}: '{place}' is missing or wrong "
                "in it. Keep a log with its own launch.toml."
            ) from None
        if kind == "step":
            self._rig.checked(reading.action)  # Compiled code checks no bounds.
        return Cue(kind, message, reading)
