"""Steps per CPU second.

Each row is the same work on one core, three times over. Compiling is left out on both sides.
[The Gymnasium loop](../benchmarks/gymnasium_q.py) is the numpy Q-learning that one would write
without Trundle: 162 boxes, with one action in ten at random. gymnax runs that rule inside `scan`,
and Trundle as `train()` with the same settings. Environments get random actions, resets included.
"""

import os
import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import gymnasium

import trundle.launch.gym
from benchmarks.harness import Table, at_least, at_most
from benchmarks.harness.figures import abridged, three_digits
from benchmarks.harness.sections import ROOT
from benchmarks.harness.stepping import random_actions, stepping, training
from benchmarks.harness.timing import Take, cpu_s, gymnasium_loop_rates, rates, scratch
from benchmarks.peers.bullet_plain import BulletBase, PlainBase, decisions_per_s, metres_per_push
from trundle.launch import Launch, open_robot
from trundle.robot.pusher import Body, Move
from trundle.sim.pusher.geometry import rectangle
from trundle.sim.pusher.room import Room

gymnasium.register_envs(trundle.launch.gym)

PEERS = Path(os.environ.get("PEERS", ROOT / ".venv" / "peers"))
PROGRAMS = Path(__file__).with_name("programs")
ROUNDS, ROUND_S = 3, 0.4
BATCHES = (16, 256, 16_384)
PUSHES = 100

RULE = {"controller.exploration": "epsilon-greedy", "controller.alpha": 0.1}
CART_POLE = RULE | {"controller.gamma": 0.99, "robot.pole_mass_kg": 0.1, "train.trial_steps": 500}
GRID = RULE | {
    "controller.rate": "constant",
    "world.grid": ". . . +10 / . . . . / S . . .",
    "world.slip": 0,
    "world.step_reward": 0,
    "world.gamma": 0.9,
}


class Race(NamedTuple):
    work: str
    ours: list[float]
    peer: str
    theirs: list[float]
    least_ratio: float = 2

    def row(self) -> list[str]:
        ratio = fmean(self.ours) / fmean(self.theirs)
        figures = abridged(self.ours), self.peer, abridged(self.theirs), three_digits(ratio)
        return [self.work, *figures, at_least(ratio, self.least_ratio)]


def tables(quick: bool) -> Iterator[Table | str]:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # Or JAX's idle threads would count.
    races = [*cart_pole_learning(quick), *cart_pole_environments()]
    if not quick:
        races += [grid_learning(), *planar_robots(), *bullet_robots()]
    columns = ["work", "Trundle", "peer", "its rate", "ratio", "target"]
    yield Table(columns, [race.row() for race in races])
    if not quick:
        yield same_pushes()


def timed(take: Take) -> list[float]:
    return rates(take, ROUND_S, ROUNDS)


def peer(package: str) -> str:
    """Return its name with the version that is installed."""
    question = f"from importlib.metadata import version; print(version({package!r}))"
    return f"{package} {in_peers_python('-c', question).strip()}"


def peer_rates(program: str, *arguments: object) -> list[float]:
    lines = in_peers_python(PROGRAMS / program, *arguments, ROUNDS).splitlines()
    return [float(line) for line in lines[-ROUNDS:]]  # pygame greets first.


def in_peers_python(*arguments: object) -> str:
    if not PEERS.exists():
        raise SystemExit(f"The peers are not in {PEERS}. `make bench` installs them.")
    return subprocess.check_output([PEERS / "bin" / "python", *map(str, arguments)], text=True)


def cart_pole_learning(quick: bool) -> Iterator[Race]:
    ours = timed(training(Launch("cartpole-classic", controller="q", settings=CART_POLE)))
    race = partial(Race, "Q-learning, cart-pole", ours)
    yield race("the Gymnasium loop", gymnasium_loop_rates(ROUNDS))
    if not quick:
        gymnax = peer("gymnax")
        yield race(f"{gymnax}, one learner", peer_rates("gymnax_q.py", 1))
        yield race(f"{gymnax}, 1,024 learners in all", peer_rates("gymnax_q.py", 1024))


def grid_learning() -> Race:
    ours = timed(training(Launch("gridworld", controller="q", settings=GRID)))
    return Race("Q-learning, 4 by 3 grid", ours, peer("mushroom-rl"), peer_rates("mushroom_q.py"))


def cart_pole_environments() -> Iterator[Race]:
    names = "trundle/cartpole-v0", "CartPole-v1"
    ours, theirs = (timed(stepping(env, random_actions(env))) for env in map(gymnasium.make, names))
    yield Race("Cart-pole environment", ours, "`CartPole-v1`", theirs, least_ratio=5)
    for size in BATCHES:
        ours, theirs = (batch_rates(name, size) for name in names)
        yield Race(f"The same, in a batch of {size:,}", ours, "its own vector environment", theirs)


def batch_rates(name: str, size: int) -> list[float]:
    envs = gymnasium.make_vec(name, size, vectorization_mode="vector_entry_point")
    envs.reset(seed=0)
    actions = cycle(random_actions(envs, 200))

    def take(calls: int) -> int:
        for batch in islice(actions, calls):
            envs.step(batch)
        return calls * size

    return timed(take)


def planar_robots() -> Iterator[Race]:
    ir_sim = peer("ir-sim")
    env = gymnasium.make("trundle/pusher-v0")
    ours = timed(stepping(env, random_actions(env)))
    theirs = peer_rates("irsim_robot.py", "free")
    yield Race("Robot with 8 beams, as an environment", ours, f"{ir_sim}, free", theirs, 20)
    theirs = peer_rates("irsim_robot.py", "pushing")
    yield Race("That robot, pushing a box", pushing_rates(), f"{ir_sim}, pushing", theirs)


def pushing_rates() -> list[float]:
    """Push a box down a long room, over and over, by `Robot.step`."""
    size_m = Room().box_size_m
    with open_robot(Launch("pusher", settings={"world.boxes": 1, "world.length_m": 30})) as robot:
        robot.arm()
        floor = robot.model.floor

        def push() -> None:
            for _ in range(PUSHES):
                robot.step(Move.FORWARD)

        def run_s() -> float:
            robot.reset()
            floor.rects[0] = rectangle(0, 0, 0, size_m, size_m)
            floor.pose[:] = -size_m / 2 - Body().radius_m, 0, 0
            took_s = cpu_s(push)
            assert floor.rects[0, 0] > 10, "the box slid off"
            return took_s

        run_s()  # Compiles.
        return [PUSHES / fmean(run_s() for _ in range(200)) for _ in range(ROUNDS)]


def bullet_robots() -> Iterator[Race]:
    plain = "a plain 240 Hz loop", [decisions_per_s(PlainBase, 2) for _ in range(ROUNDS)]
    ours = [decisions_per_s(BulletBase, 2) for _ in range(ROUNDS)]
    yield Race("Box-pusher in PyBullet", ours, *plain)
    with scratch() as folder:
        ours = rates(training(Launch("pusher", "bullet"), folder), 3 * ROUND_S, ROUNDS)
    yield Race("The same, also learning and logging", ours, *plain)


def same_pushes() -> str:
    ours_m, plain_m = (metres_per_push(kind, 40) for kind in (BulletBase, PlainBase))
    difference = 100 * abs(ours_m / plain_m - 1)
    return (
        f"From the same 40 starts, a push moves a box {ours_m:.4f} m in Trundle's PyBullet world "
        f"and {plain_m:.4f} m in the plain loop (difference {at_most(difference, 5, '%')})."
    )
