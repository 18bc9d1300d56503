"""The `sweep` command."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, echo

from trundle import launch as api
from trundle.launch.cli import completion
from trundle.launch.cli.options import (
    Backend,
    Controller,
    File,
    Json,
    Out,
    Port,
    Seed,
    Set,
    Steps,
    Trials,
)
from trundle.launch.commands.garbage import collecting_seldom
from trundle.launch.commands.sweeps.grid import described, read_grid
from trundle.launch.config.launch import Launch
from trundle.launch.config.tables import assignments

if TYPE_CHECKING:
    from trundle.launch.commands.sweeps.ranking import Standing, Sweep

MOST_PRINTED = 20


@collecting_seldom()
def sweep(
    launch: File,
    vary: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=A,B,...",
            help="A setting and the values to try. Repeatable.",
            autocompletion=completion.keys,
        ),
    ] = None,
    seeds: Annotated[
        int | None, Option(metavar="N", help="For each combination.  [default: 10]")
    ] = None,
    seed: Seed = None,
    backend: Backend = "",
    port: Port = None,
    controller: Controller = None,
    steps: Steps = None,
    trials: Trials = None,
    settings: Set = None,
    workers: Annotated[
        int | None, Option(metavar="N", help="Local processes.  [default: one for each core]")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    resume: Annotated[
        str | None, Option(metavar="SWEEP", help="Go on with this sweep's folder.")
    ] = None,
    trust: Annotated[
        bool, Option("--trust", help="Import the classes that the resumed folder names.")
    ] = False,
    out: Out = Path("runs"),
    as_json: Json = False,
) -> None:
    """Train over settings and seeds, and rank the settings."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    wanted = Launch(launch, backend, port, controller, assignments(settings))
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with redirect_stdout(sys.stderr), bar:
        task = bar.add_task("runs", total=None)
        done = api.sweep(
            wanted,
            read_grid(vary or []),
            seeds=seeds,
            seed=seed,
            steps=steps,
            trials=trials,
            workers=workers,
            scheduler=scheduler,
            resume=resume,
            trust=trust,
            out=out,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
    echo(json.dumps(done.summary()) if as_json else _table(done))


def _table(done: "Sweep") -> str:
    lines = [f"{done.unit}: the mean over seeds, and its 95% interval"]
    for rank, one in enumerate(done.ranking[:MOST_PRINTED], 1):
        score = "" if one.score is None else _figure(one.score)
        interval = " to ".join(map(_figure, one.interval or ()))
        remarks = "; ".join(_remarks(one))
        lines.append(f"{rank:>3} {score:>9}  {interval:<20} {described(one.settings)}  {remarks}")
    return "\n".join([*map(str.rstrip, lines), f"tables and plot in {done.folder}"])


def _figure(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 1000 else f"{value:#.3g}".rstrip(".")


def _remarks(one: "Standing") -> list[str]:
    summary, remarks = one.summary(), []
    if one.tied_with_best:
        remarks.append("tied with the best")
    if summary["solved"]:
        remarks.append(f"{summary['solved']} solved, at trial {summary['solved_at_trial']:.1f}")
    if one.failed:
        remarks.append(f"{one.failed} failed")
    return remarks


COMMANDS = {"sweep": sweep}
