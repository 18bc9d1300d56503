"""ir-sim's robot with eight beams. Given free or pushing, and ROUNDS, prints steps per CPU second.

It has the size and mass of Trundle's, and each of its steps is a whole move of 12 cm. Its world has
no walls, and needs no contact solver while it runs free, so it does less than Trundle's.
"""

import json
import math
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import irsim

STEPS, RUNS = 100, 8
SPEED_M_PER_S, MOVE_S = 0.24, 0.5

pushing, rounds = sys.argv[1] == "pushing", int(sys.argv[2])
beams = {"name": "lidar2d", "number": 8, "range_max": 5, "angle_range": math.radians(210)}
robot = {
    "kinematics": {"name": "diff"},
    "shape": {"name": "circle", "radius": 0.15},
    "mass": 6,
    "state": [2, 2, 0],
    "goal": [19, 3, 0],
    "sensors": [beams],
}
box = {
    "shape": {"name": "rectangle", "length": 0.45, "width": 0.45},
    "state": [2.375, 2, 0] if pushing else [3, 2, 0],
}
world = {"width": 20, "height": 4, "step_time": MOVE_S}
if pushing:
    world["collision_mode"], box["mass"] = "contact", 3
with TemporaryDirectory() as folder:
    path = Path(folder, "world.yaml")
    path.write_text(json.dumps({"world": world, "robot": [robot], "obstacle": [box]}))
    env = irsim.make(str(path), headless=True, log_level="CRITICAL")

command = [SPEED_M_PER_S, 0 if pushing else 1]  # Straight on, or round and round.
for _ in range(rounds):
    took_s = 0.0
    for _ in range(RUNS):
        env.reset()
        started_s = time.process_time()
        for _ in range(STEPS):
            env.step(command)
        took_s += time.process_time() - started_s
    print(RUNS * STEPS / took_s)
pushed_m = env.obstacle_list[0].state[0, 0] - box["state"][0]
assert pushed_m > 10 if pushing else not env.robot.collision, f"the box moved {pushed_m} m"
