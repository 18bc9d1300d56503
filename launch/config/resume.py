"""The settings of a run that goes on."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from trundle.launch.config import tables
from trundle.launch.config.backslashes import checked_path
from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import Launch
from trundle.launch.config.plugins import name_of
from trundle.launch.config.trust import check_trusted, code_named_in
from trundle.launch.storage import run_folder
from trundle.launch.storage.checkpoint import LATEST, Checkpoint, load_checkpoint
from trundle.launch.storage.policy import check_same_meaning
from trundle.launch.storage.timing import timing_in
from trundle.robot.errors import InputError


def resumed(
    launch: Launch, run: Path, seed: int | None, say: Callable[[str], None]
) -> tuple[Config, Checkpoint]:
    """Read a run's checkpoint and its own launch file, and apply the overrides to that."""
    run = checked_path(run)
    folder = run.parent if run.name == LATEST else run
    checkpoint = load_checkpoint(folder, say)
    saved, about = folder / run_folder.LAUNCH, checkpoint.about
    _check_trusted(launch, saved)
    config = configure(launch, saved=saved)
    its_own = config.path.exists() and config.path.samefile(saved)
    name = about["launch"] if its_own else config.path.stem
    was = about["launch"], about["controller"], about["seed"]
    now = name, config.controller.name, about["seed"] if seed is None else seed
    if was != now:
        describe = "{} with the controller {} and seed {}".format
        raise InputError(
            f"{folder} is a run of {describe(*was)}, not of {describe(*now)}. "
            "Resume it as it was, or begin a new run with --from."
        )
    check_same_meaning(about["meaning"], config.meaning(), checkpoint.source)
    if about["backend"] != launch.backend:
        say(
            f"That run was on {about['backend']}, and goes on in {launch.backend}. "
            "Only --backend and --port choose where."
        )
    timing = config.timing._replace(in_flight=timing_in(about).in_flight)
    return replace(config, path=config.path.with_stem(name), timing=timing), checkpoint


def _check_trusted(launch: Launch, saved: Path) -> None:
    """Refuse code that the run names, unless the user's own launch names it too."""
    _, written = tables.load(launch.file)
    trusted = [*code_named_in(written), *code_named_in(tables.nested(launch.settings))]
    for given in (launch.controller, *launch.settings.values()):
        trusted.append(name_of(given) if isinstance(given, type) else str(given))
    table = tables.read(saved)
    untrusted = [name for name in code_named_in(table) if name not in trusted]
    remedy = f"give the launch file and --set that began the run, or {saved} as the launch file"
    match table:
        case {"controller": {"name": name}} if untrusted == [name]:
            remedy = f"add --controller {name}"
    check_trusted(saved.parent, untrusted, remedy)
