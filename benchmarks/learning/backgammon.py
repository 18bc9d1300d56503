"""Backgammon.

Each [network](backgammon.md) is one run of self-play from seed 0, and each match is 3,000 games, so
errors are over games. GNU Backgammon (Debian's `gnubg`) plays at 0 ply, for points, with no cube.
"""

from typing import Any, NamedTuple

import numpy as np

from benchmarks.harness import Table, at_least, on_every_core, spread, target
from benchmarks.learning.gnubg import MOST_TURNS, PROGRAM, after, gnubg
from benchmarks.learning.runs import run, train
from trundle.launch import Launch
from trundle.launch.config.config import configure
from trundle.launch.storage.policy import Policy
from trundle.launch.wiring.agent import build_agent
from trundle.robot.kernel import native, part
from trundle.sim.games.backgammon.game import WHITE, Game, Reading, game
from trundle.sim.games.backgammon.parsing import parse_play


class Player(NamedTuple):
    name: str
    controller: str
    games: int  # Of training.
    settings: dict
    least_percent: int | None = None  # The wins against gnubg that are aimed for.


PLAYERS = (
    Player("`td`", "td", 1_500_000, {}, 40),
    Player("`td`", "td", 200_000, {}, 35),
    Player("`td`, with `features`", "td", 200_000, {"controller.features": True}),
    Player("`td`, 40 hidden units", "td", 200_000, {"controller.hidden_units": 40}),
    Player("`heuristic`", "heuristic", 0, {}),
)


@part
class Frozen(NamedTuple):
    """Also lets the heuristic compile, which by itself has no field to be boxed."""

    controller: Any

    def act(self, turn: Reading) -> int:
        return self.controller.act(turn, False)


def against_gnubg(launch: Launch, policy: Policy | None, games: int) -> np.ndarray:
    """Return White's points in each game. gnubg is Black, at many boards at once."""
    agent = build_agent(configure(launch, policy), np.random.default_rng(1))
    if policy:
        policy.teach(agent.controller)
    white, dice = native(Frozen(agent.controller)), np.random.default_rng(0)
    worlds, points = [native(game(dice)) for _ in range(min(games, MOST_TURNS))], []

    def after_white(world: Game, turn: Reading) -> Reading:
        to_move = turn.player == WHITE and not turn.points
        return world.step(white.act(turn)) if to_move else turn

    with gnubg() as black:
        while len(points) < games:
            turns = [after_white(world, world.reset()) for world in worlds]
            while playing := [n for n, turn in enumerate(turns) if not turn.points]:
                actions = black.best_actions([turns[n] for n in playing])
                for n, action in zip(playing, actions, strict=True):
                    turns[n] = after_white(worlds[n], worlds[n].step(action))
            points += [turn.points if turn.player == WHITE else -turn.points for turn in turns]
    return np.array(points)


def outcome(points: np.ndarray) -> list[str]:
    return [spread(100 * (points > 0), 1), spread(points)]


def strength(player: Player, games: int) -> list[str]:
    launch, policy = Launch("backgammon", controller=player.controller), None
    if player.games:
        settings = player.settings | {"train.trials": player.games}
        policy = train(Launch("backgammon", settings=settings), trials=0).learned
    at_home = run(launch, policy=policy, trials=games).history["points"]
    row = [player.name, f"{player.games:,}", *outcome(at_home)]
    if not PROGRAM:
        return [*row, "", "", ""]
    points, least = against_gnubg(launch, policy, games), player.least_percent
    return [
        *row,
        *outcome(points),
        at_least(100 * np.mean(points > 0), least, "%") if least else "",
    ]


def rules(positions: int) -> str:
    """Compare the plays in random games, which are full of hits, blocks and ragged endings."""
    rng = np.random.default_rng(0)
    world = native(game(rng))
    turns = [world.reset()]
    while len(turns) < positions:
        turn = world.step(int(rng.integers(len(turns[-1].afterstates))))
        turns.append(world.reset() if turn.points else turn)
    unlike = misread = 0
    with gnubg() as peer:
        for turn, plays in zip(turns, peer.legal_plays(turns), strict=True):
            theirs = [after(turn.board, moves) for _, moves in plays] or [turn.board.tobytes()]
            ours = [board.tobytes() for board in turn.afterstates]
            unlike += sorted(ours) != sorted(theirs)
            if plays:
                chosen = rng.integers(len(plays))
                read = parse_play(plays[chosen][0], turn.board, turn.dice, turn.afterstates)
                misread += ours[read] != theirs[chosen]
    return (
        f"In {positions:,} positions from random games, the legal plays differ from gnubg's in "
        f"{unlike}. Of one play from each, in gnubg's notation, `trundle play` misreads {misread}. "
        f"{target('None of either', unlike == misread == 0)}."
    )


def tables(quick: bool):
    games, positions = (20, 200) if quick else (3000, 20_000)
    players = [one._replace(games=one.games // 1000) for one in PLAYERS] if quick else PLAYERS
    matches = ("% won against `heuristic`", "points a game", "% won against gnubg", "points a game")
    yield Table(
        ("player", "games of training", *matches, "target"),
        on_every_core(lambda player: strength(player, games), players),
    )
    if PROGRAM:
        yield rules(positions)
    else:
        yield "GNU Backgammon was not installed, so its figures are missing: `apt install gnubg`."
