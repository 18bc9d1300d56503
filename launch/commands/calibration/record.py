"""What a robot sensed, from a step log. A simulator's truth in that log is never looked at."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from trundle.launch.commands.calibration.settings import looked_up
from trundle.launch.config.config import Config
from trundle.launch.storage import run_folder
from trundle.launch.storage.log_reader import read_header, read_log
from trundle.launch.storage.messages import Messages
from trundle.robot import InputError

DELAY = "delay_s"  # Among the health counters: the routine's own measurement of the link.


class Record(NamedTuple):
    trials: Sequence[Sequence[Any]]  # The readings of each, with none missing between them.
    delays_s: Sequence[float] = ()
    through_driver: bool = True  # Else a simulator was driven directly.
    launch: Mapping[str, Any] = {}  # The settings that it was logged with, if the log has them.

    @property
    def steps(self) -> int:
        return sum(len(trial) - 1 for trial in self.trials)

    def moves(self) -> Iterator[tuple[Any, Any]]:
        """Yield the readings before and after each step."""
        for trial in self.trials:
            yield from pairwise(trial)

    def split(self, held_out_share: float) -> tuple["Record", "Record"]:
        """Return the steps to fit, and the later ones that are held out to judge the fit."""
        left = round(self.steps * (1 - held_out_share))
        early, late = [], []
        for trial in self.trials:
            early.append(trial[: left + 1])
            late.append(trial[left:])
            left = max(0, left - len(trial) + 1)
        return self._with(early), self._with(late)

    def _with(self, trials: list[Sequence[Any]]) -> "Record":
        return self._replace(trials=[trial for trial in trials if len(trial) > 1])


def find_log(run_or_file: Path) -> Path:
    if not os.path.isdir(run_or_file):
        return run_or_file
    if not os.path.isfile(run_or_file / run_folder.STEPS):
        raise InputError(
            f"{run_or_file} holds no {run_folder.STEPS}, and a run in fast writes none. "
            "Give the folder of a run on a robot."
        )
    return run_or_file / run_folder.STEPS


def read_record(path: Path, config: Config, driven_by: Sequence[str], most_steps: int) -> Record:
    header = read_header(path)
    through_driver = header.get("backend", "serial") == "serial"
    logged = header.get("launch", {})
    if (rig := header.get("rig", config.rig.name)) != config.rig.name:
        raise InputError(
            f"{path} is a log of the rig {rig}, but {config.launch.file} is for "
            f"{config.rig.name}. Give the launch file that it was run with."
        )
    for key in driven_by:
        then, now = looked_up(logged, key), looked_up(config.as_table(), key)
        matters = through_driver or not key.startswith("serial.")
        if logged and matters and then != now:
            raise InputError(
                f"{path} was logged with {key} = {then}, but {config.launch.file} has {now}. "
                f"Give the launch file that it was run with, or its run's {run_folder.LAUNCH}."
            )
    try:
        trials, delays_s = _sensed(path, Messages(config.rig), most_steps)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(
            f"{path} does not hold the readings of a {config.rig.name}. Give a log of that rig."
        ) from None
    return Record(trials, delays_s, through_driver, logged)


def _sensed(path: Path, messages: Messages, most_steps: int) -> tuple[list[list[Any]], list[float]]:
    trials: list[list[Any]] = []
    delays_s, steps, last_step = [], 0, None
    for topic, message in read_log(path):
        if topic in ("start", "step"):
            # A resumed run begins within a trial, and a slow disk leaves gaps.
            if topic == "start" or message["step"] - 1 != last_step:
                trials.append([])
            trials[-1].append(messages.reading(message["reading"]))
            last_step = message["step"]
            if len(trials[-1]) > 1:
                steps += 1
            if steps == most_steps:
                break
        elif delay_s := message["health"].get(DELAY, message["health"].get("round_trip_s")):
            delays_s.append(float(delay_s))
    return trials, delays_s
