"""The helicopter.

The [return](helicopter.md) of a frozen policy, its mean distance from the target and its crashes,
over 20 seeds of 10 flights of 6,000 steps. *First* is the first training flight with no crash.
"""

from collections.abc import Sequence

from benchmarks.harness import Table, spread, target
from benchmarks.learning.runs import (
    Place,
    first_holds,
    scores,
    trainings,
    transfers,
    untrained_runs,
)
from trundle.launch import Launch, Result

FLIGHTS = 10
WIND = {"world.wind_m_per_s": 3}
WORLDS = {  # The settings, and the least return that is aimed for.
    "hover": ({}, -140),
    "hover, wind 3 m/s": (WIND, -200),
    "inverted": ({"world.pattern": "inverted"}, None),
    "circle": ({"world.pattern": "circle"}, None),
    "circle, wind 3 m/s": ({"world.pattern": "circle"} | WIND, None),
}
SURPRISES = {
    "3 m/s from the north": WIND | {"world.wind_from_deg": 0},
    "3 m/s from the east": WIND,
    "5 m/s from the east": {"world.wind_m_per_s": 5},
}
COLUMNS = ("return", "distance", "crashes")


def crashes(results: Sequence[Result]) -> int:
    return round(FLIGHTS * scores(results, "crashed").sum())


def flown(results: Sequence[Result]) -> list[object]:
    distance_cm = 100 * scores(results, "error_m").mean()
    return [spread(scores(results), 1), f"{distance_cm:.1f} cm", crashes(results)]


def against_hand_coded(world: str, seeds: int) -> list[object]:
    settings, least = WORLDS[world]
    learned = trainings(Launch("helicopter", settings=settings), seeds, trials=FLIGHTS)
    fixed = Launch("helicopter", controller="hand-coded", settings=settings)
    coded = untrained_runs(fixed, seeds, trials=FLIGHTS)
    aim = ""
    if least:
        aim = target(
            f"≥ {least}, no crash", scores(learned).mean() >= least and not crashes(learned)
        )
    return [world, spread(first_holds(learned), 1), *flown(learned), aim, *flown(coded)]


def tables(quick: bool):
    seeds = 2 if quick else 20
    yield Table(
        ("pattern", "first", *COLUMNS, "target", "`hand-coded`: return", *COLUMNS[1:]),
        [against_hand_coded(world, seeds) for world in WORLDS],
    )
    places = [Place(Launch("helicopter", settings=wind), FLIGHTS) for wind in SURPRISES.values()]
    _, *surprised = transfers(Launch("helicopter"), places, seeds, trials=0)
    yield Table(
        ("wind", *COLUMNS),
        [(wind, *flown(results)) for wind, results in zip(SURPRISES, surprised, strict=True)],
        "A hover learned in calm air, flown in wind:",
    )
