"""The Arduino rigs, trained from nothing through the emulator, and the cart-pole on a pty.

python benchmarks/arduino.py [SEEDS] [PART...]
"""

import sys
import time
from contextlib import ExitStack
from functools import partial
from unittest.mock import patch

import numpy as np
from common import over_seeds, report, spread

from trundle.drivers.arduino.cartpole import HELD_S, ArduinoCart
from trundle.launch import Launch, train
from trundle.launch.running.operator import Operator
from trundle.launch.testing.bench import serve

TIMED_STEPS = 1500


def learned(launch: Launch, steps: int, trials: int, seed: int) -> float:
    return train(launch, steps=steps, trials=trials, seed=seed, out=None).score


def score(what: str, launch: Launch, steps: int, trials: int, seeds: int) -> float:
    scores = over_seeds(partial(learned, launch, steps, trials), seeds)
    report(what, f"{spread(scores)}   (worst {scores.min():.2f})")
    return scores.mean()


def pusher(name: str, seeds: int) -> None:
    trained = score(f"{name}, 1,000 decisions", Launch(name, port="emulator"), 1000, 10, seeds)
    random = score("  random", Launch(name, port="emulator", controller="random"), 1, 10, seeds)
    report("  the first against the second", f"{trained / random:.1f} times")


def stumpy(name: str, seeds: int) -> None:
    emulated = score(f"{name}, 600 moves", Launch(name, port="emulator"), 600, 4, seeds)
    direct = score("  in bullet", Launch(name, backend="bullet"), 600, 4, seeds)
    report("  the first against the second", f"{emulated / direct:.0%}")


def cartpole(name: str, seeds: int) -> None:
    score(f"{name}, 20,000 steps", Launch(name, port="emulator"), 20_000, 3, seeds)


def cartpole_on_a_pty(name: str, seeds: int) -> None:
    """Time a real run from push to push. Its work is the CPU time of the control thread."""
    stamps_s, push = [], ArduinoCart.push

    def timed_push(cart: ArduinoCart, force_n: float) -> None:
        stamps_s.append((time.monotonic(), time.thread_time()))
        push(cart, force_n)

    with ExitStack() as cleanup, patch.object(ArduinoCart, "push", timed_push):
        served = serve(Launch("cartpole-arduino", port="emulator"), 0, cleanup)
        launch = Launch("cartpole-arduino", port=served.path)
        train(launch, steps=TIMED_STEPS, trials=0, out=None, operator=Operator(yes=True))
    steps_s = np.diff(stamps_s, axis=0)
    periods_s, work_s = steps_s[steps_s[:, 0] < HELD_S].T  # A longer gap lies between two trials.
    report("cartpole-arduino on a pty: steps per second", f"{1 / periods_s.mean():.2f}")
    report("  ms of work in a step, 99th percentile", f"{np.quantile(work_s, 0.99) * 1e3:.2f}")


PARTS = {
    "pusher-arduino": pusher,
    "pusher-kit": pusher,
    "stumpy-arduino": stumpy,
    "cartpole-arduino": cartpole,
    "pty": cartpole_on_a_pty,
}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](part, int(sys.argv[1]) if len(sys.argv) > 1 else 20)
