"""Backgammon's figures: the rules and the strength against GNU Backgammon, and the speed.

    python benchmarks/backgammon.py [rules] [speed] [strength] [picture]

It needs gnubg with Python built in, as Debian's has, and 3 GB of memory. `strength` keeps the
networks that it trains in runs/backgammon-benchmark, and uses those that it finds there.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from common import report, spread
from matplotlib.figure import Figure
from speed import gymnasium_steps_per_s

from trundle.controllers.contract import Agent
from trundle.launch import Launch, load_policy, run, train
from trundle.launch.config.config import Config, configure
from trundle.launch.pictures.raster import raster
from trundle.launch.storage.policy import Policy
from trundle.launch.wiring.agent import build_agent
from trundle.robot.kernel import native, part
from trundle.sim.games.backgammon.game import WHITE, Game, Reading, game
from trundle.sim.games.backgammon.parsing import parse_play

GAMES, BOARDS = 3000, 250
PROCESSES = 16  # gnubg spends nearly all of the time that an answer takes asleep.
POSITIONS = 20_000
KEPT = Path("runs/backgammon-benchmark")
NETWORKS = {
    "200k": {},
    "1500k": {"train.trials": 1_500_000},
    "200k-40-units": {"controller.hidden_units": 40},
    "200k-features": {"controller.features": True},
}


@part
class Frozen(NamedTuple):
    """Also lets the heuristic compile, which by itself has no field to be boxed."""

    controller: Any

    def act(self, turn: Reading) -> int:
        return self.controller.act(turn, False)


class Gnubg:
    def __init__(self, processes: list[subprocess.Popen]) -> None:
        self._processes = processes

    def ask(self, question: str, turns: list[Reading]) -> list:
        """Share the turns out among the processes, and return the answers in order."""
        positions = [(turn.board[::-1, 1:].tolist(), turn.dice) for turn in turns]
        for n, process in enumerate(self._processes):
            print(json.dumps([question, positions[n::PROCESSES]]), file=process.stdin, flush=True)
        answers = [None] * len(turns)
        for n, process in enumerate(self._processes):
            marked = next(line for line in process.stdout if line[0] == "@")
            answers[n::PROCESSES] = json.loads(marked[1:])
        return answers

    def actions(self, turns: list[Reading]) -> Iterator[int]:
        """Play at 0 ply, without the cube, for points."""
        for turn, moves in zip(turns, self.ask("best", turns), strict=True):
            yield [board.tobytes() for board in turn.afterstates].index(after(turn.board, moves))


@contextmanager
def gnubg() -> Iterator[Gnubg]:
    program = shutil.which("gnubg", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if not program:
        raise SystemExit("GNU Backgammon is missing. Install it: apt install gnubg")
    script = Path(__file__).with_name("backgammon_inside_gnubg.py")
    with tempfile.TemporaryDirectory() as preferences, ExitStack() as stack:
        command = [program, "--tty", "--quiet", "--no-rc", "-s", preferences, "--python", script]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        started = (subprocess.Popen(command, text=True, **pipes) for _ in range(PROCESSES))
        processes = [stack.enter_context(process) for process in started]
        yield Gnubg(processes)
        for process in processes:
            process.communicate()


def after(board: np.ndarray, moves: list) -> bytes:
    """Make gnubg's moves, by none of Trundle's rules."""
    own, other = board = board.copy()
    for source, target in moves:
        own[source] -= 1
        own[max(target, 0)] += 1
        if target > 0:
            other[25] += other[25 - target]
            other[25 - target] = 0
    return board.tobytes()


def rules() -> None:
    """Compare the plays in random games, which are full of hits, blocks and ragged endings."""
    rng = np.random.default_rng(0)
    world, plays, wrong_sets, misread = native(game(rng)), 0, 0, 0
    turns = [world.reset()]
    while len(turns) < POSITIONS:
        turn = world.step(int(rng.integers(len(turns[-1].afterstates))))
        turns.append(world.reset() if turn.points else turn)
    with gnubg() as peer:
        # In batches, or the boards that gnubg prints would fill the pipes and hold it up.
        batches = (turns[first : first + BOARDS] for first in range(0, POSITIONS, BOARDS))
        answers = [answer for batch in batches for answer in peer.ask("every", batch)]
    for turn, answer in zip(turns, answers, strict=True):
        theirs = [after(turn.board, moves) for _, moves in answer] or [turn.board.tobytes()]
        ours = [board.tobytes() for board in turn.afterstates]
        plays += len(answer)
        wrong_sets += sorted(ours) != sorted(theirs)
        if answer:
            chosen = rng.integers(len(answer))
            read = parse_play(answer[chosen][0], turn.board, turn.dice, turn.afterstates)
            misread += ours[read] != theirs[chosen]
    report(f"positions of {POSITIONS:,} ({plays:,} plays) unlike gnubg's", str(wrong_sets))
    report("plays in gnubg's notation misread, of one for each position", str(misread))


def speed() -> None:
    peer = max(gymnasium_steps_per_s() for _ in range(3))
    with tempfile.TemporaryDirectory() as out:
        train("backgammon", steps=2, trials=0, out=None)  # Compiles.
        started_s = time.process_time()
        result = train("backgammon", trials=0, out=out, report=False)
        cpu_s = time.process_time() - started_s
    report(f"{result.trials:,} games of self-play", f"{result.trials / cpu_s:,.0f} games/s")
    report("turns for each step of the Gymnasium loop", f"{result.steps / cpu_s / peer:.2f}")
    KEPT.mkdir(parents=True, exist_ok=True)
    result.learned.save(KEPT / "200k.safetensors")


def network(name: str) -> Policy:
    path = KEPT / f"{name}.safetensors"
    if not path.exists():
        KEPT.mkdir(parents=True, exist_ok=True)
        train(Launch("backgammon", settings=NETWORKS[name]), trials=0, out=None).learned.save(path)
    return load_policy(path)


def taught(launch: Launch, policy: Policy | None) -> tuple[Config, Agent]:
    config = configure(launch, policy)
    agent = build_agent(config, np.random.default_rng(1))
    if policy:
        policy.teach(agent.controller)
    return config, agent


def against_gnubg(launch: Launch, policy: Policy | None) -> np.ndarray:
    """Return White's points in each game. gnubg is Black, at many boards at once."""
    controller, dice = (
        native(Frozen(taught(launch, policy)[1].controller)),
        np.random.default_rng(0),
    )
    worlds, points = [native(game(dice)) for _ in range(BOARDS)], []

    def after_white(world: Game, turn: Reading) -> Reading:
        moves = turn.player == WHITE and not turn.points
        return world.step(controller.act(turn)) if moves else turn

    with gnubg() as peer:
        while len(points) < GAMES:
            turns = [after_white(world, world.reset()) for world in worlds]
            while playing := [n for n, turn in enumerate(turns) if not turn.points]:
                for n, action in zip(
                    playing, peer.actions([turns[n] for n in playing]), strict=True
                ):
                    turns[n] = after_white(worlds[n], worlds[n].step(action))
            points += [turn.points if turn.player == WHITE else -turn.points for turn in turns]
    return np.array(points)


def against_heuristic(launch: Launch, policy: Policy | None) -> np.ndarray:
    return run(launch, policy=policy, trials=GAMES, out=None).history["points"]


def show(what: str, points: np.ndarray) -> None:
    report(what, f"{spread(100 * (points > 0), 1)}% won, {spread(points)} points")


def strength() -> None:
    for name in NETWORKS:
        learner = Launch("backgammon"), network(name)
        show(f"{name} against gnubg", against_gnubg(*learner))
        show(f"{name} against heuristic", against_heuristic(*learner))
    heuristic, random = (Launch("backgammon", controller=name) for name in ("heuristic", "random"))
    show("heuristic against gnubg", against_gnubg(heuristic, None))
    show("random against heuristic", against_heuristic(random, None))


def picture() -> None:
    config, agent = taught(Launch("backgammon"), network("200k"))
    pictures, world = config.rig.pictures(config.rig), game(np.random.default_rng(0))
    turn = world.reset()
    for _ in range(21):
        turn = world.step(agent.controller.act(turn, False))
    figure = Figure(figsize=(13, 4.2), layout="constrained")
    board, learned = figure.subfigures(1, 2, width_ratios=(1, 2))
    axes = board.subplots()
    axes.imshow(raster(pictures.sketch(turn, None), 800))
    axes.set_axis_off()
    pictures.draw_learned(learned, agent)
    figure.savefig(Path(__file__).parents[1] / "docs/images/backgammon.png", dpi=90)


if __name__ == "__main__":
    for measure in (rules, speed, strength, picture):
        if measure.__name__ in sys.argv or len(sys.argv) == 1:
            measure()
