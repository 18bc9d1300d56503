"""Hands a result to the run folder and the operator, however the run ends."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from trundle.launch.config.launch import Launch
from trundle.launch.reports.automatic import report_on
from trundle.launch.running.operator import Operator
from trundle.launch.running.result import Result
from trundle.launch.storage import run_folder
from trundle.robot.errors import clean_up


@contextmanager
def reporting(operator: Operator, drawn: Launch | None = None) -> Iterator[list[Result]]:
    """With the launch to be `drawn`, a report is written last."""
    results: list[Result] = []
    try:
        yield results
    finally:
        if results:
            clean_up(
                lambda: _write_result(results[-1]),
                lambda: operator.finished(results[-1]),
                lambda: report_on(drawn, [results[-1].run_dir], operator.say) if drawn else None,
                after=sys.exception(),
            )


def _write_result(result: Result) -> None:
    if result.run_dir:
        run_folder.write_result(result.run_dir, result.summary())
