"""The Arduino rigs, trained from nothing through the emulator, and the cart-pole on a pty.

python benchmarks/arduino.py [SEEDS] [PART...]
"""

import sys
import time
from contextlib import ExitStack
from functools import partial

import numpy as np
from common import over_seeds, report, spread

from trundle.launch import Launch, train
from trundle.launch.loop.operator import Operator
from trundle.launch.testing.bench import serve
from trundle.robot.clock import Pacer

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
    """Time a real run between one wait for a deadline and the next, by its thread's CPU clock."""
    woke_s, worked_s = [], []
    began_s, wait = time.thread_time(), Pacer.wait

    def timed_wait(pacer: Pacer) -> None:
        nonlocal began_s
        in_trial = sys._getframe(1).f_code.co_name == "_step"
        ended_s = time.thread_time()
        wait(pacer)
        if in_trial:
            worked_s.append(ended_s - began_s)
        woke_s.append(time.monotonic() if in_trial else np.nan)
        began_s = time.thread_time()

    Pacer.wait = timed_wait
    with ExitStack() as cleanup:
        served = serve(Launch("cartpole-arduino", port="emulator"), 0, cleanup)
        launch = Launch("cartpole-arduino", port=served.path)
        train(launch, steps=TIMED_STEPS, trials=0, out=None, operator=Operator(yes=True))
    Pacer.wait = wait
    periods_s = np.diff(woke_s[2:])  # The first two steps are the rehearsal on the mock.
    report("cartpole-arduino on a pty: steps per second", f"{1 / np.nanmean(periods_s):.2f}")
    report("  ms of work in a step, 99th percentile", f"{np.quantile(worked_s, 0.99) * 1e3:.2f}")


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
