"""Delay.

Steps that the cart-pole's frozen policy survives, of 10,000, when trained and run under the same
[delay](delay.md). The noise is 2 mm, 0.03 m/s, 0.1° and 3°/s.
"""

from benchmarks.harness import Table, at_least, spread
from benchmarks.learning.runs import Place, first_holds, scores, trainings, transfers
from trundle.launch import Launch

DELAY = {"world.delay_s": 0.04}
NOISE = {
    "world.position_noise_m": 0.002,
    "world.velocity_noise_m_per_s": 0.03,
    "world.angle_noise_deg": 0.1,
    "world.rate_noise_deg_per_s": 3,
}
WORLDS = {
    "0.04 s, prediction off": DELAY | {"robot.pushes_in_flight": 0},
    "0.04 s": DELAY,
    "0.03 s": {"world.delay_s": 0.03},
    "0.2 s": {"world.delay_s": 0.2},
    "0.02 to 0.06 s, drawn for each trial": {"world.delay_s": [0.02, 0.06]},
    "0.04 s, and noise": DELAY | NOISE,
    "0.04 s, and 0.02 s of jitter": DELAY | {"world.jitter_s": 0.02},
}
CONTROLLERS = ("lqr", "boxes", "q")
LEAST_IN_BULLET = {"lqr": 9500, "boxes": 8000}


def in_fast(controller: str, settings: dict, seeds: int) -> str:
    launch = Launch("cartpole", controller=controller, settings=settings)
    results = trainings(launch, seeds, trials=10)
    return f"{spread(scores(results), 0)} ({first_holds(results).mean():,.0f})"


def in_bullet(controller: str, seeds: int) -> list[str]:
    launch = Launch("cartpole", controller=controller, settings=DELAY)
    bullet = Place(Launch("cartpole", "bullet", settings=DELAY), trials=1)
    _, results = transfers(launch, [bullet], seeds, trials=0)
    steps = scores(results)
    aim = at_least(steps.mean(), LEAST_IN_BULLET[controller])
    return [f"`{controller}`", spread(steps, 0), f"{steps.min():,.0f}", aim]


def tables(quick: bool):
    seeds = 2 if quick else 20
    yield Table(
        ("delay", *(f"`{controller}`" for controller in CONTROLLERS)),
        [
            (world, *(in_fast(controller, settings, seeds) for controller in CONTROLLERS))
            for world, settings in WORLDS.items()
        ],
        f"In `fast`, over {seeds} seeds of 10 trials. In brackets is the mean number of trials to "
        "the first hold, where a seed that never holds counts as 1,000.",
    )
    yield Table(
        ("controller", "steps", "worst seed", "target"),
        [in_bullet(controller, seeds) for controller in LEAST_IN_BULLET],
        "Trained in `fast` and run in `bullet`, both with 0.04 s, for one trial a seed:",
    )
