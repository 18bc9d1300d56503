"""Write reports: on request, or at the end of a run."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from trundle.launch.config.arguments import as_path, check_counts
from trundle.launch.config.config import configure
from trundle.launch.config.launch import Launch
from trundle.launch.reports.automatic import REPORT
from trundle.launch.reports.baselines import save_baselines
from trundle.launch.reports.page import Pages
from trundle.launch.reports.saved import launch_of, read_run
from trundle.launch.reports.trust import Setting, setting_of
from trundle.launch.running.operator import Operator
from trundle.launch.running.result import Result
from trundle.launch.storage import run_folder
from trundle.launch.storage.files import write_atomically
from trundle.robot.errors import InputError

COMPARISON = "comparison.html"
MOST_DETAILED = 5  # Seeds of one command. A replay takes far longer than most seeds' training.
NOT_RUNS = {"sweep.json": "a sweep", "calibration.json": "a calibration"}
SIGNATURE = b'<meta name="generator" content="Trundle">'


def report(
    *runs: Result | str | Path,
    out: str | Path | None = None,
    trials: int | None = None,
    trust: bool = False,
    operator: Operator | None = None,
) -> Path:
    """Write one page about these run folders, into the first unless `out` names a file.

    With `trials`, the baselines are compiled and scored on that many. The classes that a
    folder's launch file names are imported only with `trust`.
    """
    check_counts(trials=(trials, 1))
    say = (operator or Operator()).say
    folders = list({folder.resolve(): folder for folder in map(_folder, runs)}.values())
    folders = [folder for folder in folders if _is_a_run(folder, say)]
    if not folders:
        raise InputError("there is no run to report on. Give folders that train or run wrote.")
    _check_same_rig(folders)
    path = as_path(out) or folders[0] / (REPORT if len(folders) == 1 else COMPARISON)
    _check_replaceable(path)
    setting = cache(partial(setting_of, trust=trust))
    saved = [read_run(folder, setting(folders[0]).rig, say) for folder in folders]
    pages = Pages(saved, setting, say, trials)
    write_atomically(path, pages.page(saved[0]))
    if trials and pages.baselines and not out:
        save_baselines(folders[0], pages.baselines)
    return path


def write_each(launch: Launch, folders: Sequence[Path], say: Callable[[str], None]) -> None:
    """Give each run that `launch` has just made its page, with the others as further seeds."""
    fast = replace(launch, backend="fast", port=None, realtime=False, gui=False)
    config = configure(fast, saved=folders[0] / run_folder.LAUNCH)
    saved = [read_run(folder, config.rig, say) for folder in folders]
    pages = Pages(saved, lambda folder: Setting(config.rig, config, []), say)
    for place, run in enumerate(saved):
        save_baselines(run.folder, pages.baselines)
        if run.trained and pages.curve:
            write_atomically(run.folder / run_folder.CURVE, pages.curve)
        write_atomically(run.folder / REPORT, pages.page(run, detailed=place < MOST_DETAILED))


def _folder(run: Result | str | Path) -> Path:
    path = run.run_dir if isinstance(run, Result) else as_path(run)
    if path is None:
        raise InputError("that run wrote no folder. Run it again without out=None.")
    return path.parent if os.path.isfile(path) else path  # Such as the policy that train printed.


def _is_a_run(folder: Path, say: Callable[[str], None]) -> bool:
    """A pattern such as runs/pusher-* finds other commands' folders too."""
    for name, kind in NOT_RUNS.items():
        if os.path.isfile(folder / name):
            say(f"{folder} is left out: it is {kind}, and has its own picture.")
            return False
    return True


def _check_same_rig(folders: Sequence[Path]) -> None:
    first, *others = (launch_of(folder).get("rig") for folder in folders)
    for folder, rig in zip(folders[1:], others, strict=True):
        if rig != first:
            raise InputError(
                f"{folders[0]} is a run of {first} and {folder} is one of {rig}, so their scores "
                "cannot be compared. Give runs of one rig."
            )


def _check_replaceable(path: Path) -> None:
    """Only an earlier report may be overwritten."""
    try:
        with path.open("rb") as file:
            ours = SIGNATURE in file.read(1000)
    except FileNotFoundError:
        ours = os.path.isdir(path.parent)
    except OSError:
        ours = False
    if not ours:
        raise InputError(
            f"{path} is taken by something other than a report, or its folder does not exist. "
            "Give --out a new file, such as comparison.html."
        )
