"""Steps that the cart-pole's frozen policies survive under delay, and the check before arming.

python benchmarks/delay.py [PART...]
"""

import sys
import time

from common import report, spread

from trundle.launch import Launch, run, train
from trundle.launch.commands.workshop.probe import serial_launches

DELAY = {"world.delay_s": 0.04}
NOISE = {
    "world.position_noise_m": 0.002,
    "world.velocity_noise_m_per_s": 0.03,
    "world.angle_noise_deg": 0.1,
    "world.rate_noise_deg_per_s": 3,
}
WORLDS = {
    "no delay": {},
    "0.04 s, no prediction": DELAY | {"robot.pushes_in_flight": 0},
    "0.03 s": {"world.delay_s": 0.03},
    "0.04 s": DELAY,
    "0.1 s": {"world.delay_s": 0.1},
    "0.2 s": {"world.delay_s": 0.2},
    "0.02 to 0.06 s": {"world.delay_s": [0.02, 0.06]},
    "0.04 s, jitter 0.02 s": DELAY | {"world.jitter_s": 0.02},
    "0.04 s, noise": DELAY | NOISE,
}


def in_fast() -> None:
    for controller in ("lqr", "boxes", "q"):
        for world, settings in WORLDS.items():
            launch = Launch("cartpole", controller=controller, settings=settings)
            results = [train(launch, seed=seed, trials=10, out=None) for seed in range(10)]
            steps, solved = zip(
                *((r.score, r.solved_at_trial or 1000) for r in results), strict=True
            )
            report(f"{controller}, {world}", f"{spread(steps, 0)}, first hold {spread(solved, 1)}")


def in_bullet() -> None:
    for controller, trials in (("lqr", 1), ("boxes", 2)):
        fast = Launch("cartpole", controller=controller, settings=DELAY)
        bullet, steps = Launch("cartpole", "bullet", settings=DELAY), []
        for seed in range(20):
            policy = train(fast, seed=seed, trials=0, out=None).learned
            steps.append(run(bullet, policy=policy, seed=seed, trials=trials, out=None).score)
        report(
            f"{controller}, 0.04 s, run in bullet", f"{spread(steps, 0)}, worst {min(steps):.0f}"
        )


def arming() -> None:
    """Run each hardware launch file's own policy on its emulator. A refusal would raise."""
    for name in serial_launches():
        policy = train(name, trials=0, out=None).learned
        started_s = time.process_time()
        there = Launch(name, port="emulator")
        run(there, policy=policy, steps=1, out=None)
        took_s = time.process_time() - started_s
        link_s = train(there, steps=1, trials=0, out=None).learned.timing.most_delay_s
        report(name, f"trained for {policy.timing[:2]}, link {link_s} s, {took_s:.1f} s to a step")


PARTS = {"fast": in_fast, "bullet": in_bullet, "arming": arming}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
