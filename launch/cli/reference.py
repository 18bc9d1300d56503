"""The commands that say what there is."""

import json
from typing import Annotated, Any

from typer import Argument, Option, echo

from trundle import launch as api
from trundle.launch.cli.options import Controller, File, Json, Set
from trundle.launch.config.launch import Launch
from trundle.launch.config.tables import assignments

LINES = {
    "launches": "{about}.\nRig {rig}, controller {controller}; runs in {backends}.",
    "controllers": "{rigs}",
    "drivers": "{rigs}: {launches}",
}


def list_(as_json: Json = False) -> None:
    """Show the launches, controllers and drivers, and what fits what."""
    from rich.console import Console
    from rich.table import Table

    found = api.catalogue()
    if as_json:
        echo(json.dumps(found))
        return
    console = Console(markup=False, highlight=False)
    for kind, line in LINES.items():
        table = Table(box=None, pad_edge=False)
        table.add_column(kind, no_wrap=True, style="bold")
        table.add_column("" if kind == "launches" else "fit")
        for entry in found[kind]:
            table.add_row(entry["name"], line.format(**{k: _cell(v) for k, v in entry.items()}))
        console.print(table, "")
    console.print("gym:ID launches any Gymnasium environment with discrete actions.")


def init(
    launch: File,
    name: Annotated[
        str | None, Argument(metavar="[FILE]", help="The copy's name.  [default: LAUNCH's]")
    ] = None,
    controller: Controller = None,
    settings: Set = None,
) -> None:
    """Write a commented copy of a launch file, to edit, into this folder."""
    wanted = Launch(launch, controller=controller, settings=assignments(settings))
    echo(api.init(wanted, name))


def schema(
    markdown: Annotated[
        bool, Option("--markdown", help="Print the settings reference instead.")
    ] = False,
) -> None:
    """Print the JSON Schema of launch files, for editors."""
    described = api.schema(markdown)
    text = described if isinstance(described, str) else json.dumps(described, indent=1)
    echo(text.rstrip())


def _cell(value: Any) -> str:
    return ", ".join(value) if isinstance(value, list) else str(value)


COMMANDS = {"list": list_, "init": init, "schema": schema}
