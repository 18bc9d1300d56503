"""The operator at a terminal. Results go to stdout, and all else to stderr."""

import errno
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from threading import Thread

import numpy as np
from rich.console import Console, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from trundle.launch.cli.keyboard import Keyboard
from trundle.launch.reports.automatic import REPORT
from trundle.launch.running.operator import Operator, Status
from trundle.launch.running.result import Result, estimate
from trundle.robot.errors import InputError

YES = ("y", "yes")
SAY_PATIENCE_S = 0.01  # During a run, when the control loop is the caller.
STOP_PATIENCE_S = 2.0


class _Console(Console):
    def on_broken_pipe(self) -> None:
        self.quiet = True  # rich would end the program, and silence stdout.


class Terminal(Operator):
    def __init__(self, yes: bool, as_json: bool, reported: bool = False) -> None:
        super().__init__(yes)
        self._as_json = as_json
        self._reported = reported  # Whether each run folder will get a report.
        self._console = _Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._summaries: list[dict[str, object]] = []
        self._scores: list[float] = []
        self.run_dirs: list[Path | None] = []
        self._unit = ""
        self._running = False
        self._pause: Callable[[], None] | None = None
        self._stdout = sys.stdout

    @cached_property
    def _keyboard(self) -> Keyboard:
        return Keyboard()

    def say(self, message: str) -> None:
        patience_s = SAY_PATIENCE_S if self._running else None
        _draw(lambda: self._console.print(message, soft_wrap=True), patience_s)

    def confirms(self, notice: str) -> bool:
        self._keyboard.forget()
        if self._keyboard.at_terminal:
            notice += " Enter pauses it, with the motors off."
        if super().confirms(notice):
            return True
        self.say("Type y and press Enter to start.")
        return self._keyboard.first_line() in YES

    @contextmanager
    def watching(self, status: Status) -> Iterator[None]:
        # Live draws on its own thread, so a blocked terminal never holds up a step.
        live = Live(
            console=self._console,
            get_renderable=lambda: _drawn(status),
            transient=status.line is None,
            redirect_stdout=False,
        )
        self._pause = status.pause
        if status.pause:
            self._keyboard.on_enter = status.pause
        if status.line or self._console.is_terminal:
            live.start()
        self._running = True
        try:
            yield
        finally:
            if status.pause:
                self._keyboard.on_enter = None
            _draw(live.stop, STOP_PATIENCE_S)
            if status.line and not self._console.is_terminal:
                self.say("")  # There Live leaves its last line open.
            self._running = False

    def attends(self) -> bool:
        return self._keyboard.at_terminal

    def paused(self) -> None:
        self._keyboard.forget()
        self._keyboard.on_enter = None
        self.say("Paused, with the motors off. To go on, type y and press Enter.")

    def resumes(self) -> bool:
        return self._keyboard.line() in YES

    def resumed(self) -> None:
        self._keyboard.on_enter = self._pause

    def finished(self, result: Result) -> None:
        self._summaries.append(result.summary())
        self.run_dirs.append(result.run_dir)
        if result.score is not None:
            self._scores.append(result.score)
            self._unit = result.outcomes["score"].unit
        if not self._as_json:
            self._print(_described(result, self._reported))

    def conclude(self) -> None:
        if self._as_json and self._summaries:
            self._print(json.dumps({"runs": self._summaries}))
        elif len(self._scores) > 1:
            mean = estimate(np.array(self._scores), np.ones(len(self._scores)), self._unit)
            self._print(f"mean of {len(self._scores)} seeds: {mean}")

    def _print(self, text: str) -> None:
        try:
            print(text, file=self._stdout, flush=True)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EIO):  # Those mean that nobody is reading.
                raise InputError(
                    f"cannot print the result: {error.strerror}. See result.json."
                ) from None


def _draw(write: Callable[[], object], patience_s: float | None) -> None:
    """Write to the terminal, and leave the writing behind if the terminal is blocked."""

    def try_writing() -> None:
        with suppress(OSError):  # After SIGHUP there may be no terminal.
            write()

    writer = Thread(target=try_writing, name="terminal", daemon=True)
    writer.start()
    writer.join(patience_s)


def _drawn(status: Status) -> RenderableType:
    done = status.share_done()
    bar = Table.grid(padding=(0, 1))
    bar.add_row(Text(status.title), ProgressBar(1, done, 30), f"{done:.0%}")
    grid = Table.grid()
    grid.add_row(bar)
    if status.line:
        grid.add_row(Text(status.line()))
    return grid


def _described(result: Result, reported: bool) -> str:
    lines = [
        f"seed {result.seed}: {result.controller} in {result.where}; "
        f"decisions {result.steps:,}, trials {result.trials:,}"
    ]
    if result.outcomes or not result.policy:
        lines.append(f"  score   {_outcomes(result)}")
    lines += [f"  exact   {name} {value:.2f}" for name, value in result.exact.items()]
    if result.solved_at_trial:
        lines.append(f"  solved  at trial {result.solved_at_trial}")
    if result.guard:
        lines.append(f"  guard   {result.guard}")
    if result.health:
        lines.append(f"  health  {', '.join(f'{k} {v:g}' for k, v in result.health.items())}")
    if result.policy:
        lines.append(f"  policy  {result.policy}")
    elif result.run_dir:
        lines.append(f"  run     {result.run_dir}")
    if result.run_dir and reported:
        lines.append(f"  report  {result.run_dir / REPORT}")
    return "\n".join(lines)


def _outcomes(result: Result) -> str:
    figures = [str(outcome) for outcome in result.outcomes.values()]
    source = " (estimated from odometry)" if figures and result.from_odometry else ""
    if result.score is None:
        figures.insert(0, "none")
    return "; ".join(figures) + source
