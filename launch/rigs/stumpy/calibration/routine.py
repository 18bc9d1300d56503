"""Every move from every pose, about equally often. So the robot ends near where it began."""

from collections.abc import Iterator

import numpy as np

from trundle.launch.config.config import Config
from trundle.robot import Robot
from trundle.robot.stumpy import Body, Move, Reading

RAISES = 150  # Nearly all against the joint's end, where only the encoder's noise shows.


def tour(config: Config, robot: Robot[Reading], rng: np.random.Generator) -> Iterator[int]:
    body: Body = config.rig.body
    yield from RAISES * [Move.RAISE.value]
    tries = np.zeros((*body.grid(), len(Move)))
    while True:
        tried = tries[robot.read().pose]
        move = int(np.argmin(tried + rng.random(len(Move))))
        tried[move] += 1
        yield move
