"""The baselines' scores in the shipped worlds where a report has no time to measure them well.

A rig keeps them in its folder. `python -m benchmarks.baselines` measures them again, and so does a
test whenever the code or the settings behind them have changed.
"""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from trundle.launch import rigs
from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import Launch

SEED = 0


class Score(BaseModel):
    mean: float
    standard_error: float | None


class Reference(BaseModel):
    launch: str
    settings: dict[str, Any]
    trials: int
    scores: dict[str, Score]  # By controller.
    fingerprint: str  # Of all the above, and of the world and the baselines, with their code.

    def launched(self, controller: str | None = None) -> Launch:
        return Launch(self.launch, controller=controller, settings=self.settings)


REFERENCES = TypeAdapter(list[Reference])


def files() -> dict[str, Path]:
    """Return the file of each rig that has one."""
    found = Path(rigs.__file__).parent.glob("*/reference_scores.json")
    return {path.parent.name: path for path in sorted(found)}


def references_of(rig_name: str) -> list[Reference]:
    path = files().get(rig_name)
    return REFERENCES.validate_json(path.read_bytes()) if path else []


def reference_for(config: Config) -> Reference | None:
    """Return the scores that were measured under the very same conditions, if any were."""
    for reference in references_of(config.rig_name):
        if _conditions(configure(reference.launched())) == _conditions(config):
            return reference
    return None


def _conditions(config: Config) -> list[Any]:
    """Return the settings that decide how a baseline fares."""
    table = config.as_table()
    return [config.train.trial_steps, *(table[name] for name in ("rig", "robot", "world", "task"))]
