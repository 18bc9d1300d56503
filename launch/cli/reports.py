"""The command that reports on runs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from trundle import launch as api
from trundle.launch.commands.garbage import collecting_seldom


@collecting_seldom()
def report(
    runs: Annotated[
        list[Path], Argument(metavar="RUN...", help="Run folders of one rig, killed ones too.")
    ],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="The page.  [default: in the first RUN]")
    ] = None,
    trials: Annotated[
        int | None, Option(metavar="N", help="Compile the baselines, and score N trials of each.")
    ] = None,
    trust: Annotated[
        bool, Option("--trust", help="Import the classes that the runs' launch files name.")
    ] = False,
) -> None:
    """Write a run's report again, or compare runs, as one HTML file."""
    echo(api.report(*runs, out=out, trials=trials, trust=trust))


COMMANDS = {"report": report}
