"""The operator at a terminal. Results go to stdout, and all else to stderr."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

import numpy as np
from rich.console import Console, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from trundle.launch.cli.keyboard import Keyboard
from trundle.launch.loop.operator import Operator, Status
from trundle.launch.reports.result import Result, estimate

YES = ("y", "yes")


class Terminal(Operator):
    def __init__(self, yes: bool, as_json: bool) -> None:
        super().__init__(yes)
        self._as_json = as_json
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._summaries: list[dict[str, object]] = []
        self._scores: list[float] = []
        self._unit = ""

    @cached_property
    def _keyboard(self) -> Keyboard:
        return Keyboard()

    def say(self, message: str) -> None:
        with suppress(OSError):  # After SIGHUP there may be no terminal.
            self._console.print(message, soft_wrap=True)

    def confirms(self, notice: str) -> bool:
        if super().confirms(notice):
            return True
        self.say("Type y and press Enter to start.")
        keyboard = self._keyboard
        return not (keyboard.ended and keyboard.lines.empty()) and keyboard.lines.get() in YES

    @contextmanager
    def watching(self, status: Status) -> Iterator[None]:
        # Live draws on its own thread, so a blocked terminal never holds up a step.
        live = Live(
            console=self._console,
            get_renderable=lambda: _drawn(status),
            transient=status.line is None,
            redirect_stdout=False,
        )
        if status.pause:
            self._keyboard.on_line = status.pause
        if status.line or self._console.is_terminal:
            live.start()
        try:
            yield
        finally:
            if status.pause:
                self._keyboard.on_line = None
            with suppress(OSError):
                live.stop()

    def resumes(self) -> bool:
        lines = self._keyboard.lines
        return not lines.empty() and lines.get() in YES

    def finished(self, result: Result) -> None:
        self._summaries.append(result.summary())
        if result.score is not None:
            self._scores.append(result.score)
            self._unit = result.outcomes["score"].unit
        if not self._as_json:
            _print(_described(result))

    def conclude(self) -> None:
        if self._as_json and self._summaries:
            _print(json.dumps({"runs": self._summaries}))
        elif len(self._scores) > 1:
            mean = estimate(np.array(self._scores), np.ones(len(self._scores)), self._unit)
            _print(f"mean of {len(self._scores)} seeds: {mean}")


def _drawn(status: Status) -> RenderableType:
    done = status.share_done()
    bar = Table.grid(padding=(0, 1))
    bar.add_row(
        Text(status.title), ProgressBar(1, done, 30), f"{done:.0%}" if done else "compiling"
    )
    grid = Table.grid()
    grid.add_row(bar)
    if status.line:
        grid.add_row(Text(status.line()))
    return grid


def _described(result: Result) -> str:
    lines = [
        f"seed {result.seed}: {result.controller} in {result.where}, "
        f"{result.steps:,} decisions in {result.trials:,} trials"
    ]
    if result.outcomes:
        source = " (estimated from odometry)" * result.from_odometry
        lines.append(f"  score   {'; '.join(map(str, result.outcomes.values()))}{source}")
    lines += [f"  exact   {name} {value:.2f}" for name, value in result.exact.items()]
    if result.solved_at_trial:
        lines.append(f"  solved  at trial {result.solved_at_trial}")
    if result.health:
        lines.append(f"  health  {', '.join(f'{k} {v:g}' for k, v in result.health.items())}")
    if result.policy:
        lines.append(f"  policy  {result.policy}")
    elif result.run_dir:
        lines.append(f"  run     {result.run_dir}")
    return "\n".join(lines)


def _print(text: str) -> None:
    with suppress(OSError):
        print(text, flush=True)
