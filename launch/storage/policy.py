"""A policy: what a controller has learned, and what its states and actions mean."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from trundle.launch.storage.files import Arrays, fill, pack, unpack, write_atomically
from trundle.launch.storage.migration import ADDED_MEANINGS
from trundle.launch.storage.run_folder import POLICY
from trundle.launch.storage.timing import Timing, timing_in
from trundle.robot.arrays import Role, arrays_in
from trundle.robot.errors import InputError


@dataclass(frozen=True)
class Policy:
    controller: str
    settings: dict[str, Any]
    meaning: dict[str, Any]
    arrays: Arrays = field(repr=False)
    source: str = "the policy"
    timing: Timing = field(default_factory=Timing)

    def save(self, path: str | Path) -> None:
        about = {"controller": self.controller, "settings": self.settings, "meaning": self.meaning}
        about["timing"] = self.timing._asdict()
        write_atomically(Path(path), pack("policy", self.arrays, about))

    def check_fits(self, meaning: dict[str, Any]) -> None:
        check_same_meaning(self.meaning, meaning, self.source)

    def teach(self, controller: object) -> None:
        adapt = getattr(controller, "adapt_policy", dict)
        fill(learned_by(controller), adapt(self.arrays), self.source)


def load_policy(path: str | Path) -> Policy:
    """Read a policy file, or the one in a run folder."""
    path = Path(path)
    if os.path.isdir(path):
        path /= POLICY
    arrays, header = unpack("policy", path)
    about = header["controller"], header["settings"], header["meaning"]
    return Policy(*about, arrays, str(path), timing_in(header))


def learned_by(controller: object) -> Arrays:
    return {name: array for name, array, role in arrays_in(controller) if role is Role.LEARNED}


def check_same_meaning(saved: dict[str, Any], here: dict[str, Any], source: str) -> None:
    differences = [
        f"{key} = {json.dumps(saved.get(key))} there and {json.dumps(value)} here"
        for key, value in here.items()
        if saved.get(key) != value and (key in saved or key not in ADDED_MEANINGS)
    ]
    if differences:
        raise InputError(
            f"{source} was learned on another robot or task: {'; '.join(differences)}. "
            "Use the launch file and the --set options that it was trained with, or retrain."
        )
