"""Imperfect worlds.

What the hardware launch files' [flaws](worlds.md) cost their default learners, in `fast`, over 20
seeds of 100 trials. Scores are metres per 100 decisions, or the cart-pole's steps of 10,000.
"""

from benchmarks.harness import Table, spread
from benchmarks.learning.runs import Place, scores, trainings, transfers
from trundle.launch import Launch
from trundle.launch.config.config import configure
from trundle.robot.ranges import typical
from trundle.sim.cartpole.track import TrackFlaws
from trundle.sim.pusher.room import RoomFlaws
from trundle.sim.stumpy.ground import Ground

FLAWS = {"pusher": RoomFlaws, "cartpole": TrackFlaws, "stumpy": Ground}
PUSHERS = ("pusher-pioneer", "pusher-create2", "pusher-arduino", "pusher-kit")
FILES = (*PUSHERS, "stumpy-arduino", "cartpole-arduino")
BLACK = 0.02


def flawless(file: str) -> Launch:
    rig = configure(Launch(file)).rig
    world = typical(rig.world).as_table() | FLAWS[rig.name]().as_table()
    return Launch(file, settings={"robot": typical(rig.body).as_table(), "world": world})


def cost_of_flaws(file: str, seeds: int) -> list[str]:
    ideal, surprised = transfers(flawless(file), [Place(Launch(file))], seeds)
    prepared = trainings(Launch(file), seeds)
    digits = 0 if file.startswith("cartpole") else 2
    return [f"`{file}`", *(spread(scores(each), digits) for each in (ideal, surprised, prepared))]


def with_black(surface: str, seeds: int) -> str:
    launch = Launch("pusher-create2", settings={f"world.{surface}_reflectance": BLACK})
    return spread(scores(trainings(launch, seeds)))


def tables(quick: bool):
    seeds = 2 if quick else 20
    yield Table(
        ("launch", "without its flaws", "that policy, with them", "trained with them"),
        [cost_of_flaws(file, seeds) for file in FILES],
    )
    yield (
        f"The Create 2 sees by reflected light. It scores {with_black('box', seeds)} with black "
        f"boxes (a reflectance of {BLACK}), and {with_black('wall', seeds)} with black walls."
    )
