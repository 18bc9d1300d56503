"""The strongest pusher.

[`actor-critic`](pusher.md#the-strongest-pusher) against `hand-coded` on the same layouts, in metres
per 100 decisions. Each policy is one training in `fast` from seed 0, so errors are over layouts.
"""

import time
from dataclasses import replace

from benchmarks.harness import Table, at_most, on_every_core, target
from benchmarks.learning.runs import run, train
from trundle.launch import Launch, Result

FLAWS = {"world.sonar_noise_m": 0.005, "world.sonar_dropout_share": 0.02, "world.wheel_slip": 0.03}
BODIES = ("pusher-pioneer", "pusher-create2", "pusher-kit")
COLUMNS = ("layouts", "path", "net", "`hand-coded`: path", "net", "path, times")


def cells(learned: Result, coded: Result) -> list[str]:
    estimates = [one.outcomes[name] for one in (learned, coded) for name in ("score", "net_m")]
    figures = [f"{each.mean:.2f} ± {each.standard_error:.2f}" for each in estimates]
    return [f"{learned.trials:,}", *figures, f"{learned.score / coded.score:.2f}"]


def against_hand_coded(launch: Launch, trained: Result, trials: int) -> tuple[Result, Result]:
    learned = run(launch, policy=trained.learned, trials=trials)
    return learned, run(replace(launch, controller="hand-coded"), trials=trials)


def standard_room(quick: bool) -> Table:
    fast_trials, bullet_trials = (10, 2) if quick else (1000, 200)
    train("pusher-best", steps=1, trials=0)  # Compiles.
    started_s = time.process_time()
    trained = train("pusher-best", steps=10_000 if quick else None, trials=0)
    took_s = time.process_time() - started_s

    exact = against_hand_coded(Launch("pusher-best"), trained, fast_trials)
    flawed = against_hand_coded(Launch("pusher-best", settings=FLAWS), trained, fast_trials)
    learned, coded = against_hand_coded(Launch("pusher-best", "bullet"), trained, bullet_trials)
    further = learned.score >= 1.5 * coded.score
    as_straight = learned.outcomes["net_m"].mean >= coded.outcomes["net_m"].mean
    aim = target("≥ 1.5, net no lower", further and as_straight)
    rows = [
        ("`fast`", *cells(*exact), ""),
        ("`fast`, with flaws", *cells(*flawed), ""),
        ("`bullet`", *cells(learned, coded), aim),
    ]
    caption = (
        f"`pusher-best` took {took_s:.0f} CPU s to train ({at_most(took_s, 120, 's')}). It never "
        "met the flaws: 5 mm of sonar noise, 2% of dropouts and 3% of wheel slip."
    )
    return Table(("run in", *COLUMNS, "target"), rows, caption)


def other_bodies(quick: bool) -> Table:
    steps, trials = (10_000, 10) if quick else (3_000_000, 1000)
    rows = []
    for file in BODIES:
        settings = {"controller.cooling_steps": steps}
        launch = Launch(file, controller="actor-critic", settings=settings)
        trained = train(launch, steps=steps, trials=0)
        rows.append((f"`{file}`", *cells(*against_hand_coded(Launch(file), trained, trials))))
    caption = f"Other robots, trained for {steps:,} decisions and run in `fast`:"
    return Table(("launch", *COLUMNS), rows, caption)


def tables(quick: bool):
    yield from on_every_core(lambda measure: measure(quick), (standard_room, other_bodies))
