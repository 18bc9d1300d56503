"""The cart-pole.

Trials until the [pole](cartpole.md) first stays up for 10,000 steps, and the steps that the frozen
policy then survives from 20 fresh starts. A seed that never holds counts as 1,000 trials. Sammut
reports 75 trials for BOXES, without giving his boxes, starts or number of runs.
"""

from dataclasses import replace
from typing import NamedTuple

from benchmarks.harness import Table, at_least, at_most, spread
from benchmarks.learning.runs import Place, first_holds, scores, trainings, transfers
from trundle.launch import Launch

POLES_KG = (1.0, 0.1)
SCORED_TRIALS = 20


class Learner(NamedTuple):
    file: str
    controller: str
    seeds: int
    poles_kg: tuple[float, ...] = POLES_KG
    most_trials: int | None = None  # The target.

    def launch(self, pole_kg: float) -> Launch:
        settings = {"robot.pole_mass_kg": pole_kg}
        return Launch(self.file, controller=self.controller, settings=settings)


BOXES = Learner("cartpole", "boxes", 100, most_trials=37)
LEARNERS = (
    BOXES,
    Learner("cartpole-classic", "boxes", 100),
    Learner("cartpole", "lqr", 20, (1.0, 0.4, 0.1), most_trials=4),
    Learner("cartpole", "genetic", 100),
    Learner("cartpole", "q", 20),
    Learner("cartpole", "sweeping", 20, (1.0,)),
    Learner("cartpole", "one-backup", 20, (1.0,)),
    Learner("cartpole", "certainty-equivalent", 20, (1.0,)),
)


def learning(learner: Learner, pole_kg: float, seeds: int) -> list[object]:
    results = trainings(learner.launch(pole_kg), seeds, trials=SCORED_TRIALS)
    holds = first_holds(results)
    return [
        f"`{learner.file}`, `{learner.controller}`",
        f"{pole_kg} kg",
        seeds,
        spread(holds, 1),
        at_most(holds.mean(), learner.most_trials) if learner.most_trials else "",
        spread((result.trials for result in results), 0),
        spread(scores(results), 0),
    ]


def transfer(pole_kg: float, seeds: int) -> list[object]:
    launch = BOXES.launch(pole_kg)
    bullet = Place(replace(launch, backend="bullet"), trials=1)
    at_home, there = map(scores, transfers(launch, [bullet], seeds, trials=SCORED_TRIALS))
    in_fast, in_bullet = at_least(at_home.mean(), 9500), at_least(there.mean(), 9000)
    return [f"{pole_kg} kg", in_fast, spread(there, 0), in_bullet]


def tables(quick: bool):
    yield Table(
        ("launch, controller", "pole", "seeds", "first hold", "target", "trials in all", "steps"),
        [
            learning(learner, pole_kg, 4 if quick else learner.seeds)
            for learner in LEARNERS
            for pole_kg in learner.poles_kg
        ],
    )
    yield Table(
        ("pole", "target for the steps above", "steps in `bullet`", "target"),
        [transfer(pole_kg, 2 if quick else BOXES.seeds) for pole_kg in POLES_KG],
        "The first rows' BOXES policies, each also run for one trial in `bullet`:",
    )
