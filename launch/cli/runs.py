"""`train` and `run`. Each is a dataclass of options, so that the shared ones stand once."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from trundle import launch as api
from trundle.launch.cli import options
from trundle.launch.commands.garbage import collecting_seldom
from trundle.launch.config.launch import Launch
from trundle.launch.config.tables import assignments
from trundle.launch.reports.automatic import report_on, wanted
from trundle.robot.errors import InputError


@dataclass(frozen=True, kw_only=True)
class _Runs(ABC):
    launch: options.File
    backend: options.Backend = ""
    port: options.Port = None
    controller: options.Controller = None
    steps: options.Steps = None
    trials: options.Trials = None
    seed: options.Seed = None
    seeds: Annotated[int, Option(metavar="N", min=1, max=100_000, help="Run seeds S to S+N-1.")] = 1
    settings: options.Set = None
    out: options.Out = Path("runs")
    realtime: options.Realtime = False
    gui: options.Gui = False
    view: Annotated[bool, Option("--view", help="Watch, pause or stop it in a browser.")] = False
    view_port: Annotated[
        int | None,
        Option(metavar="N", help="The port of --view, or 0 for any free one.  [default: 8080]"),
    ] = None
    no_report: Annotated[bool, Option("--no-report", help="Write no report.html.")] = False
    yes: options.Yes = False
    as_json: options.Json = False

    @abstractmethod
    def run_one(self, launch: Launch, **shared: Any) -> None:
        """Call the API for one seed."""

    def run_all(self) -> None:
        launch, reported = self._launch(), wanted() and not self.no_report
        with ExitStack() as cleanup:
            if self.seeds == 1 and not launch.in_real_time:
                cleanup.enter_context(collecting_seldom())
            from trundle.launch.cli.terminal import Terminal

            view = self._view(cleanup)  # One page lasts across the seeds.
            terminal = Terminal(self.yes, self.as_json, reported)
            cleanup.enter_context(redirect_stdout(sys.stderr))  # For a user's print().
            try:
                for seed in self._seeds():
                    self.run_one(
                        launch,
                        steps=self.steps,
                        trials=self.trials,
                        seed=seed,
                        out=self.out,
                        operator=terminal,
                        report=reported and self.seeds == 1,
                        view=view,
                    )
            finally:
                terminal.conclude()
                if reported and self.seeds > 1:  # Each shows the spread over them all.
                    report_on(launch, terminal.run_dirs, terminal.say)

    def _launch(self) -> Launch:
        launch = Launch(
            self.launch,
            backend=self.backend,
            port=self.port,
            controller=self.controller,
            settings=assignments(self.settings),
            realtime=self.realtime,
            gui=self.gui,
        )
        if self.seeds > 1 and launch.on_hardware:
            raise InputError(
                "a real robot's limits hold for one run. Drop --seeds, and run each in turn."
            )
        return launch

    def _seeds(self) -> list[int | None]:
        """The first stays None if it was left out, so that a resumed run keeps its own."""
        first = self.seed or 0
        return [self.seed, *range(first + 1, first + self.seeds)]

    def _view(self, cleanup: ExitStack) -> "api.View | bool":
        if self.view_port is not None:
            return cleanup.enter_context(api.View(self.view_port))
        return cleanup.enter_context(api.View()) if self.view else False


@dataclass(frozen=True)
class Train(_Runs):
    """Learn, write a run folder and a policy, and score it."""

    start_from: Annotated[
        str | None, Option("--from", metavar="POLICY", help="Begin with what this policy knows.")
    ] = None
    resume: Annotated[str | None, Option(metavar="RUN", help="Go on with this run folder.")] = None
    guard: Annotated[
        bool | None,
        Option(
            "--guard/--no-guard",
            show_default=False,
            help="Save only what proves better than the start.  [default: on for a robot's --from]",
        ),
    ] = None

    def __post_init__(self) -> None:
        if self.resume is not None and self.seeds > 1:
            raise InputError("--resume goes on with one run, which has one seed. Drop --seeds.")

    def run_one(self, launch: Launch, **shared: Any) -> None:
        api.train(
            launch, start_from=self.start_from, resume=self.resume, guard=self.guard, **shared
        )


@dataclass(frozen=True)
class Run(_Runs):
    """Act without learning, and print the score."""

    policy: Annotated[
        str | None, Option("--policy", metavar="POLICY", help="The policy file to act by.")
    ] = None

    def run_one(self, launch: Launch, **shared: Any) -> None:
        api.run(launch, policy=self.policy, **shared)


def _command(kind: type[_Runs]) -> Callable[..., None]:
    @wraps(kind, updated=())  # So typer reads the options and the help from the dataclass.
    def command(**given: Any) -> None:
        kind(**given).run_all()

    return command


COMMANDS = {"train": _command(Train), "run": _command(Run)}
