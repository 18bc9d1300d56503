"""The command that lets a person play a game."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from trundle import launch as api
from trundle.launch.cli.options import Controller, Out, Set
from trundle.launch.config.launch import Launch
from trundle.launch.config.tables import assignments


def play(
    game: Annotated[str, Argument(metavar="GAME", help="menace, backgammon, or a launch file.")],
    policy: Annotated[
        str | None, Option("--policy", metavar="POLICY", help="The policy to play against.")
    ] = None,
    controller: Controller = None,
    seed: Annotated[int | None, Option(metavar="S", help="Repeat the same chances.")] = None,
    settings: Set = None,
    out: Out = Path("runs"),
) -> None:
    """Play against a policy in the terminal. MENACE goes on learning, in a new run folder."""
    wanted = Launch(game, controller=controller, settings=assignments(settings))
    api.play(wanted, policy=policy, seed=seed, out=out)


COMMANDS = {"play": play}
