"""The report that ends each run. It is an extra, so nothing that goes wrong in it fails the run."""

import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from trundle.launch.config.launch import Launch

REPORT = "report.html"


def wanted() -> bool:
    """A test suite or a batch job may turn them off, whatever program it runs."""
    return not os.environ.get("TRUNDLE_NO_REPORT")


def report_on(launch: Launch, folders: Iterable[Path | None], say: Callable[[str], None]) -> None:
    """Write a report in the folder of each seed. Call it once all else is saved.

    After a fault it is written too. After a signal it is not, so as to leave at once.
    """
    written = [folder for folder in folders if folder]
    if not (written and wanted() and isinstance(sys.exception(), Exception | None)):
        return
    try:
        from trundle.launch.reports.api import write_each  # matplotlib is slow to import.

        write_each(launch, written, say)
    except Exception as error:
        say(f"The run is saved, but its report is not: {error} Try: trundle report {written[0]}")
