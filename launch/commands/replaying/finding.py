"""Finds the step logs that a user means."""

import os
from pathlib import Path

from trundle.launch.config.backslashes import checked_path
from trundle.launch.storage import run_folder
from trundle.robot import InputError


def logs_in(run: str | Path) -> list[Path]:
    """Return the log that is named, or those of a run folder: the run's own, then its scoring's."""
    path = checked_path(run)
    if os.path.isfile(path):
        return [path]
    if not os.path.isdir(path):
        raise InputError(f"there is no run folder or step log at {path}. Check the path.")
    run_folder.check_readable(path)
    logs = [path / name for name in (run_folder.STEPS, run_folder.SCORING_STEPS)]
    if found := [log for log in logs if os.path.isfile(log)]:
        return found
    if os.path.isfile(path / run_folder.LAUNCH):
        raise InputError(
            f"{path} has no step log. A run in fast writes none, since its seed repeats it. "
            "For a log, run with --backend bullet or a --port."
        )
    raise InputError(f"{path} is not a run folder. Give one that train, run or teleop wrote.")


def beside(log: Path, name: str) -> Path:
    """Return another file of a log's run."""
    if not os.path.isfile(log.with_name(name)):
        raise InputError(f"{log} cannot be replayed without its run's {name}. Put that beside it.")
    return log.with_name(name)
