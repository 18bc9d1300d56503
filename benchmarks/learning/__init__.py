"""Learning

Settings were tuned on seeds from 1,000, and these figures are from seeds that start at 0.
"""

SECTIONS = (  # In the order of the page.
    "pusher",
    "pusher_best",
    "cartpole",
    "stumpy",
    "generalising",
    "worlds",
    "delay",
    "emulators",
    "calibration",
    "guard",
    "gridworld",
    "menace",
    "backgammon",
    "devilstick",
    "helicopter",
    "toy_text",
)
QUICK = ("cartpole", "menace")  # Those of them that `make bench QUICK=1` runs.
