"""The commands and their options. Heavy imports wait until a command runs."""

import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from trundle import launch as api
from trundle.launch.cli import calibration, playing, reference, replaying, reports, sweeps, workshop
from trundle.launch.cli.leaving import leave, leaving_on_a_signal
from trundle.launch.cli.options import (
    Backend,
    Controller,
    File,
    Gui,
    Json,
    Out,
    Port,
    Realtime,
    Seed,
    Seeds,
    Set,
    Steps,
    Trials,
    Viewed,
    ViewPort,
    Yes,
)
from trundle.launch.commands.garbage import collecting_seldom
from trundle.launch.config.launch import Launch
from trundle.launch.config.tables import assignments
from trundle.launch.reports.automatic import report_on
from trundle.launch.running.signals import Interrupted, Signals
from trundle.robot.errors import InputError, TrundleError

app = typer.Typer(
    help="Small robots that learn by trial and error, in simulation and on a serial cable.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@app.command()
def train(
    launch: File,
    start_from: Annotated[
        str | None, Option("--from", metavar="POLICY", help="Begin with what this policy knows.")
    ] = None,
    resume: Annotated[str | None, Option(metavar="RUN", help="Go on with this run folder.")] = None,
    guard: Annotated[
        bool | None,
        Option(
            "--guard/--no-guard",
            show_default=False,
            help="Save only what proves better than the start.  [default: on for a robot's --from]",
        ),
    ] = None,
    backend: Backend = "",
    port: Port = None,
    controller: Controller = None,
    steps: Steps = None,
    trials: Trials = None,
    seed: Seed = None,
    seeds: Seeds = 1,
    settings: Set = None,
    out: Out = Path("runs"),
    realtime: Realtime = False,
    gui: Gui = False,
    view: Viewed = False,
    view_port: ViewPort = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Learn, write a run folder and a policy, and score it."""
    if resume is not None and seeds > 1:
        raise InputError("--resume goes on with one run, which has one seed. Drop --seeds.")
    wanted = Launch(launch, backend, port, controller, assignments(settings or []), realtime, gui)
    options = {"start_from": start_from, "resume": resume, "steps": steps, "trials": trials}
    _for_each_seed(
        "train", wanted, seed, seeds, yes, as_json, view, view_port, guard=guard, out=out, **options
    )


@app.command()
def run(
    launch: File,
    policy: Annotated[
        str | None, Option("--policy", metavar="POLICY", help="The policy file to act by.")
    ] = None,
    backend: Backend = "",
    port: Port = None,
    controller: Controller = None,
    steps: Steps = None,
    trials: Trials = None,
    seed: Seed = None,
    seeds: Seeds = 1,
    settings: Set = None,
    out: Out = Path("runs"),
    realtime: Realtime = False,
    gui: Gui = False,
    view: Viewed = False,
    view_port: ViewPort = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Act without learning, and print the score."""
    wanted = Launch(launch, backend, port, controller, assignments(settings or []), realtime, gui)
    options = {"policy": policy, "steps": steps, "trials": trials}
    _for_each_seed("run", wanted, seed, seeds, yes, as_json, view, view_port, out=out, **options)


for _group in (reports, sweeps, replaying, playing, reference, workshop, calibration):
    for _command in _group.COMMANDS:
        app.command(_command.__name__.removesuffix("_"))(_command)


def _for_each_seed(
    command: str,
    launch: Launch,
    first: int | None,
    seeds: int,
    yes: bool,
    as_json: bool,
    view: bool,
    view_port: int | None,
    **options: Any,
) -> None:
    if seeds > 1 and launch.on_hardware:
        raise InputError(
            "a real robot's limits hold for one run. Drop --seeds, and run each in turn."
        )
    with leaving_on_a_signal(), ExitStack() as cleanup:
        if launch.backend == "fast" and seeds == 1 and not launch.realtime:
            cleanup.enter_context(collecting_seldom())
        from trundle.launch.cli.terminal import Terminal

        if view or view_port is not None:  # One page lasts across the seeds.
            options["view"] = cleanup.enter_context(
                api.View() if view_port is None else api.View(view_port)
            )
        terminal = Terminal(yes, as_json)
        options["report"] = seeds == 1
        try:
            for offset in range(seeds):
                seed = (first or 0) + offset if offset else first
                with redirect_stdout(sys.stderr):  # A user's print() must not spoil the results.
                    getattr(api, command)(launch, seed=seed, operator=terminal, **options)
        finally:
            terminal.conclude()
            if seeds > 1:  # Each seed's report shows the spread over them all.
                with redirect_stdout(sys.stderr):
                    report_on(launch, terminal.run_dirs, terminal.say)


def main() -> None:
    try:
        with Signals():
            app(prog_name="trundle")
    except (TrundleError, Interrupted) as error:
        leave(error)
