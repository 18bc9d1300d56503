"""MushroomRL's Q-learning on its plain 4 by 3 grid. Prints steps per CPU second, ROUNDS times."""

import sys
import time

import numpy as np
from mushroom_rl.algorithms.value import QLearning
from mushroom_rl.core import Core
from mushroom_rl.environments import GridWorld
from mushroom_rl.policy import EpsGreedy
from mushroom_rl.utils.parameters import Parameter

STEPS = 20_000

np.random.seed(0)
world = GridWorld(height=3, width=4, start=(2, 0), goal=(0, 3))
agent = QLearning(world.info, EpsGreedy(Parameter(0.1)), Parameter(0.1))
core = Core(agent, world)
for _ in range(int(sys.argv[1])):
    started_s = time.process_time()
    core.learn(n_steps=STEPS, n_steps_per_fit=1, quiet=True)
    print(STEPS / (time.process_time() - started_s))
assert agent.Q.table.max() > 9, "it learned nothing"
