"""The baselines' scores in the shipped worlds where a report has no time to measure them well.

`python benchmarks/baselines.py` measures them, and a test notices when they are out of date.
"""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import Launch
from trundle.launch.reports.rollout import stage

FILE = Path(__file__).with_suffix(".json")
SEED = 0
OPENING_STEPS = 100


class Score(BaseModel):
    mean: float
    standard_error: float | None
    trials: int
    opening: list[float]


class Reference(BaseModel):
    rig: str
    launch: str
    settings: dict[str, Any]
    scores: dict[str, Score]  # By controller.

    def config(self, controller: str | None = None) -> Config:
        return configure(Launch(self.launch, controller=controller, settings=self.settings))


REFERENCES = TypeAdapter(list[Reference])


def references() -> list[Reference]:
    return REFERENCES.validate_json(FILE.read_bytes())


def scores_in(config: Config) -> dict[str, Score]:
    """Return the scores that were measured under the very same conditions, if any were."""
    for reference in references():
        if reference.rig == config.rig_name and alike(reference.config(), config):
            return reference.scores
    return {}


def alike(one: Config, other: Config) -> bool:
    """Say whether a baseline fares the same in both."""

    def conditions(config: Config) -> list[Any]:
        table = config.as_table()
        return [config.train.trial_steps, *map(table.get, ("rig", "robot", "world", "task"))]

    return conditions(one) == conditions(other)


def opening(config: Config) -> list[float]:
    """Sum the tally of the first few steps, which a change to the model or the baseline alters."""
    counts = stage(config, SEED).play(OPENING_STEPS, steps=OPENING_STEPS)
    sums: list[float] = (counts.trial_rows.sum(axis=0) + counts.open_row).round(6).tolist()
    return sums
