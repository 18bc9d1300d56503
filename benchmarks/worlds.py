"""What the hardware launch files' flaws cost, and how their policies leave the fast model.

python benchmarks/worlds.py [SEEDS] [PART...]
"""

import math
import sys
import time
from functools import partial
from itertools import pairwise
from tempfile import TemporaryDirectory

import numpy as np
from common import over_seeds, report, spread

from trundle.launch import Launch, read_log, run, train
from trundle.launch.config.config import configure
from trundle.robot.ranges import typical
from trundle.sim.cartpole.track import TrackFlaws
from trundle.sim.pusher.room import RoomFlaws
from trundle.sim.stumpy.ground import Ground

FLAWS = {"pusher": RoomFlaws, "cartpole": TrackFlaws, "stumpy": Ground}
PUSHERS = ("pusher-pioneer", "pusher-create2", "pusher-arduino", "pusher-kit")
FILES = (*PUSHERS, "stumpy-arduino", "cartpole-arduino")


def perfect(file: str) -> dict:
    """Return the settings that take a launch file's flaws and ranges away."""
    rig = configure(Launch(file)).rig
    world = typical(rig.world).as_table() | FLAWS[rig.name]().as_table()
    return {"robot": typical(rig.body).as_table(), "world": world}


def in_fast(file: str, seed: int) -> list[float]:
    ideal = train(Launch(file, settings=perfect(file)), seed=seed, trials=20, out=None)
    surprised = run(file, policy=ideal.learned, seed=seed, trials=20, out=None)
    return [ideal.score, surprised.score, train(file, seed=seed, trials=20, out=None).score]


def fast(seeds: int) -> None:
    report("in fast", "perfect world, its policy with flaws, trained with flaws")
    for file in FILES:
        report(file, ", ".join(map(spread, over_seeds(partial(in_fast, file), seeds).T)))


def carried(file: str, settings: dict, trials: int, seed: int) -> list[float]:
    policy = train(Launch(file, settings=settings), seed=seed, trials=0, out=None).learned
    places = (({}, 100), ({"backend": "bullet"}, trials), ({"port": "emulator"}, trials))
    launches = [(Launch(file, settings=settings, **place), count) for place, count in places]
    return [run(at, policy=policy, seed=seed, trials=n, out=None).score for at, n in launches]


def transfer(seeds: int) -> None:
    report("trained in fast", "run in fast, in bullet, through the emulator")
    for file, settings, trials in (
        ("stumpy-arduino", {}, 2),
        ("cartpole-arduino", {}, 1),
        ("pusher-pioneer", {}, 10),
        ("pusher-pioneer", {"robot.bump": "sonar"}, 10),
    ):
        scores = over_seeds(partial(carried, file, settings, trials), seeds).T
        report(f"{file} {settings or ''}", ", ".join(map(spread, scores)))


def push_m(launch: Launch) -> list[float]:
    """Return how far the robot truly went in each push."""
    with TemporaryDirectory() as out:
        folder = run(launch, trials=3, out=out, report=False).run_dir
        steps = [message for topic, message in read_log(folder / "steps.mcap") if topic == "step"]
    return [
        math.dist(before["truth"]["robot"][:2], after["truth"]["robot"][:2])
        for before, after in pairwise(steps)
        if after["reward"] and before["trial"] == after["trial"]
    ]


def shortened(rule: str, share: float, seed: int) -> list[float]:
    """Score a policy in fast as it was trained, and with each move only this share as long."""
    usual = Launch("pusher-pioneer", settings={"robot.bump": rule})
    slips = [1 - share * (1 - slip) for slip in configure(usual).rig.world.wheel_slip]
    short = Launch("pusher-pioneer", settings={"robot.bump": rule, "world.wheel_slip": slips})
    trained = train(usual, seed=seed, out=None)
    return [trained.score, run(short, policy=trained.learned, seed=seed, out=None).score]


def pioneer(seeds: int) -> None:
    """Trials vary too much to show a small loss through the emulator. Single moves do not."""
    bullet_m, emulator_m = (
        push_m(Launch("pusher-pioneer", controller="hand-coded", **place))
        for place in ({"backend": "bullet"}, {"port": "emulator"})
    )
    report("a push in bullet, and emulated", f"{spread(bullet_m, 4)}, {spread(emulator_m, 4)} m")
    for rule in ("bumper", "sonar"):
        share = np.mean(emulator_m) / np.mean(bullet_m)
        usual, short = over_seeds(partial(shortened, rule, share), seeds).T
        report(f"{rule}: share kept in fast, with moves so short", spread(short / usual))
    random = Launch("pusher-pioneer", port="emulator", controller="random")
    report("random, emulated", str(run(random, trials=10, out=None).outcomes["score"]))


def seconds(launch: Launch, steps: int) -> float:
    started_s = time.process_time()
    train(launch, steps=steps, trials=0, out=None)
    return time.process_time() - started_s


def speed(_: int) -> None:
    for file, steps in (("cartpole-arduino", 3_000_000), ("pusher-pioneer", 200_000)):
        launches = [Launch(file, settings=settings) for settings in (perfect(file), {})]
        ideal_s, flawed_s = np.min([[seconds(at, steps) for at in launches] for _ in range(2)], 0)
        report(f"{file}: time to train, with flaws against without", f"{flawed_s / ideal_s:.1f}")


PARTS = {"fast": fast, "transfer": transfer, "pioneer": pioneer, "speed": speed}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](int(sys.argv[1]) if len(sys.argv) > 1 else 20)
