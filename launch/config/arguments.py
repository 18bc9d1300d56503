"""Reads the arguments that the functions of the Python API share."""

from numbers import Integral
from pathlib import Path

from trundle.launch.config.backslashes import checked_path
from trundle.launch.config.config import MOST_STEPS
from trundle.launch.config.launch import Launch
from trundle.launch.storage.policy import Policy, load_policy
from trundle.robot import InputError


def check_counts(**counts: tuple[int | None, int]) -> None:
    for name, (count, least) in counts.items():
        if count is not None and not (isinstance(count, Integral) and least <= count <= MOST_STEPS):
            raise InputError(f"--{name} is {count}. Give a whole number from {least} to 10^15.")


def as_launch(launch: Launch | str | Path) -> Launch:
    return launch if isinstance(launch, Launch) else Launch(launch)


def as_policy(policy: Policy | str | Path | None) -> Policy | None:
    if policy is None or isinstance(policy, Policy):
        return policy
    return load_policy(checked_path(policy))


def as_path(path: str | Path | None) -> Path | None:
    return None if path is None else checked_path(path)
