"""What a learner is measured against, in the fast model with the run's own settings."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from trundle.launch.config.config import Chosen, Config
from trundle.launch.loop.tally import Goal, columns
from trundle.launch.reports.reference_scores import SEED, reference_for
from trundle.launch.reports.rollout import rollout
from trundle.launch.running.job import Job
from trundle.launch.running.operator import Operator
from trundle.launch.running.perform import perform
from trundle.launch.running.result import Estimate, Result, outcomes_of
from trundle.launch.storage.files import write_atomically

CPU_S = {"hand-coded": 0.3, "heuristic": 0.2, "random": 0.25}  # For each that the rig has.
LEAST_TRIALS = 5  # For a standard error that is worth showing.
ROUGH_BELOW_TRIALS = 20
FILE = "baselines.json"


class Baseline(NamedTuple):
    name: str
    score: Estimate | None  # None if no trial ended in time.
    trials: int | None  # None if it is exact.
    beforehand: bool = False  # It is one of the reference scores.

    @property
    def rough(self) -> bool:
        return self.trials is not None and self.trials < ROUGH_BELOW_TRIALS


def measure(config: Config, trials: int | None) -> list[Baseline]:
    """Score `trials` trials of each. Otherwise look them up, or score what fits in a moment."""
    rig, found, unit = config.rig, [], config.rig.outcomes[0].unit
    reference = None if trials else reference_for(config)
    if (best := rig.exact_scores().get("best_score")) is not None:
        found.append(Baseline("exact optimum", Estimate(best, None, unit), None))
    for name, cpu_s in CPU_S.items():
        if reference and (score := reference.scores.get(name)):
            estimate = Estimate(score.mean, score.standard_error, unit)
            found.append(Baseline(name, estimate, reference.trials, beforehand=True))
        elif recipe := rig.controllers.get(name):
            theirs = replace(config, controller=Chosen(name, recipe, recipe.settings()))
            found.append(_thorough(theirs, trials) if trials else _quick(theirs, cpu_s))
    return found


def save_baselines(folder: Path, baselines: list[Baseline]) -> None:
    write_atomically(folder / FILE, TypeAdapter(list[Baseline]).dump_json(baselines))


def saved_baselines(folder: Path) -> list[Baseline] | None:
    """Return what an earlier report measured, unless that has to be measured again."""
    try:
        return TypeAdapter(list[Baseline]).validate_json((folder / FILE).read_bytes())
    except (OSError, ValidationError):
        return None


def _quick(config: Config, cpu_s: float) -> Baseline:
    rig = config.rig
    counts = rollout(config, SEED).play(rig.scored_trials, cpu_s)
    outcomes = outcomes_of(rig.outcomes, columns(counts, rig.measures), last_cut_short=False)
    score = outcomes.get("score")
    if score and not (score.standard_error and counts.trials() >= LEAST_TRIALS):
        score = score._replace(standard_error=None)
    return Baseline(config.controller.name, score, counts.trials())


def _thorough(config: Config, trials: int) -> Baseline:
    results: list[Result] = []
    perform(
        Job(config, SEED, learning=False, goal=Goal(trials=trials), operator=Operator()),
        results.append,
    )
    return Baseline(config.controller.name, results[0].outcomes.get("score"), trials)
