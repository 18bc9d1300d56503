"""The arguments and options that commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from trundle.launch.cli import completion

File = Annotated[
    str,
    Argument(
        metavar="LAUNCH",
        help="A .toml launch file, or a shipped name such as pusher.",
        autocompletion=completion.launches,
    ),
]
Backend = Annotated[
    str,
    Option(
        metavar="NAME",
        help="fast (the default), bullet, serial or mock.",
        autocompletion=completion.backends,
    ),
]
Port = Annotated[
    str | None,
    Option(help="A device path, a pyserial URL, or emulator.", autocompletion=completion.ports),
]
Controller = Annotated[
    str | None,
    Option(
        metavar="NAME", help="A built-in, or module:Class.", autocompletion=completion.controllers
    ),
]
Steps = Annotated[int | None, Option(metavar="N", help="How many decisions to take.")]
Trials = Annotated[int | None, Option(metavar="N", help="How many trials to score.")]
Seed = Annotated[int | None, Option(metavar="S", help="The first seed.  [default: 0]")]
Set = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="Override a setting. Repeatable.",
        autocompletion=completion.keys,
    ),
]
Out = Annotated[Path, Option(metavar="DIR", readable=False, help="Where run folders are made.")]
Realtime = Annotated[bool, Option("--realtime", help="Hold a simulation to real time.")]
Gui = Annotated[bool, Option("--gui", help="Show PyBullet's window.")]
Yes = Annotated[bool, Option("--yes", help="Let real motors move without asking.")]
Json = Annotated[bool, Option("--json", help="Print the results as one JSON object.")]
