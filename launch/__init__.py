"""Trundle's Python API. Each name is imported on first use, so that `trundle --help` is quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from trundle.launch.api import (
        check,
        emulate,
        firmware,
        open_robot,
        ports,
        probe,
        run,
        teleop,
        train,
    )
    from trundle.launch.config.launch import Launch
    from trundle.launch.loop.operator import Operator
    from trundle.launch.reports.result import Result
    from trundle.launch.storage.policy import load_policy
    from trundle.launch.storage.step_log import read_log

_HOMES = {
    "Launch": "config.launch",
    "Operator": "loop.operator",
    "Result": "reports.result",
    "check": "api",
    "emulate": "api",
    "firmware": "api",
    "load_policy": "storage.policy",
    "open_robot": "api",
    "ports": "api",
    "probe": "api",
    "read_log": "storage.step_log",
    "run": "api",
    "teleop": "api",
    "train": "api",
}
__all__ = [
    "Launch",
    "Operator",
    "Result",
    "check",
    "emulate",
    "firmware",
    "load_policy",
    "open_robot",
    "ports",
    "probe",
    "read_log",
    "run",
    "teleop",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
