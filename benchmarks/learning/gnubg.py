"""Asks GNU Backgammon for plays. It needs a build with Python in it, as Debian's is."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from trundle.sim.games.backgammon.game import Reading

PROGRAM = shutil.which("gnubg", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
PROCESSES = 8  # gnubg spends nearly all of the time that an answer takes asleep. Each needs 200 MB.
MOST_TURNS = 125  # In a question. With more, the boards that gnubg prints would fill the pipes.


class Gnubg:
    def __init__(self, processes: list[subprocess.Popen]) -> None:
        self._processes = processes

    def best_actions(self, turns: list[Reading]) -> Iterator[int]:
        """Play at 0 ply, without the cube, for points."""
        for turn, moves in zip(turns, self._ask("best", turns), strict=True):
            yield [board.tobytes() for board in turn.afterstates].index(after(turn.board, moves))

    def legal_plays(self, turns: list[Reading]) -> Iterator[list[tuple[str, list]]]:
        """Yield each turn's plays, as their notation and their moves."""
        for first in range(0, len(turns), MOST_TURNS):
            yield from self._ask("every", turns[first : first + MOST_TURNS])

    def _ask(self, question: str, turns: list[Reading]) -> list:
        """Share the turns out among the processes, and return the answers in order."""
        positions = [(turn.board[::-1, 1:].tolist(), turn.dice) for turn in turns]
        for n, process in enumerate(self._processes):
            print(json.dumps([question, positions[n::PROCESSES]]), file=process.stdin, flush=True)
        answers = [None] * len(turns)
        for n, process in enumerate(self._processes):
            marked = next(line for line in process.stdout if line.startswith("@"))
            answers[n::PROCESSES] = json.loads(marked[1:])
        return answers


@contextmanager
def gnubg() -> Iterator[Gnubg]:
    script = Path(__file__).with_name("inside_gnubg.py")
    with tempfile.TemporaryDirectory() as preferences, ExitStack() as stack:
        command = [PROGRAM, "--tty", "--quiet", "--no-rc", "-s", preferences, "--python", script]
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
