"""The commands that read a step log."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

from trundle import launch as api
from trundle.launch.cli.options import Json, Out, Set
from trundle.launch.config.tables import assignments

DIFFERS = 1  # The exit status, as of diff and cmp.

Run = Annotated[str, Argument(metavar="RUN", help="A run folder, or one .mcap step log in it.")]


def replay(
    run: Run,
    learn: Annotated[
        bool, Option("--learn", help="Train on the logged steps, and save the policy.")
    ] = False,
    controller: Annotated[
        str | None, Option(metavar="NAME", help="Another than the run's implies --learn.")
    ] = None,
    policy: Annotated[
        str | None, Option("--policy", "--from", metavar="POLICY", help="Begin with this policy.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="S", help="Of the controller's choices.")] = None,
    settings: Set = None,
    trust: Annotated[
        bool, Option("--trust", help="Import the classes that the run's launch file names.")
    ] = False,
    out: Out = Path("runs"),
    as_json: Json = False,
) -> None:
    """Repeat a logged run's decisions and stop at the first difference, or learn from its steps."""
    changes = assignments(settings)
    with redirect_stdout(sys.stderr):  # A user's print() must not spoil the results.
        done = api.replay(
            run,
            learn=learn,
            controller=controller,
            policy=policy,
            settings=changes,
            seed=seed,
            trust=trust,
            out=out,
        )
    echo(json.dumps(done.summary(), default=str) if as_json else done)
    if done.difference:
        echo(f"trundle: {done.difference}", err=True)
        raise Exit(DIFFERS)


def export(
    run: Run,
    out: Annotated[
        Path | None,
        Option(
            metavar="PATH", readable=False, help="A file or a folder.  [default: beside the log]"
        ),
    ] = None,
) -> None:
    """Write a run's step log as CSV, and print the files' paths."""
    for path in api.export(run, out):
        echo(path)


COMMANDS = {"replay": replay, "export": export}
