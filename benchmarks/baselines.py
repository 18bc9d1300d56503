"""Measures the rigs' reference scores again, for reports to show: python -m benchmarks.baselines

To add a world, add its launch, settings and trials to the rig's reference_scores.json first.
"""

import hashlib
import json
from functools import cache
from pathlib import Path

from trundle.launch import run
from trundle.launch.config.config import configure
from trundle.launch.reports.baselines import CPU_S
from trundle.launch.reports.reference_scores import (
    REFERENCES,
    SEED,
    Reference,
    Score,
    conditions,
    files,
    references_of,
)

ROOT = Path(__file__).parents[1]
# Far more than any one score depends on, so that nothing is overlooked.
CODE = (
    "robot/**/*.py",
    "sim/**/*.py",
    "controllers/**/*.py",
    "launch/loop/*.py",
    "launch/wiring/*.py",
    "launch/rigs/*/rig.py",
    "launch/running/result.py",
)


def measured(reference: Reference) -> dict[str, Score]:
    offered, scores = configure(reference.launched()).rig.controllers, {}
    for name in (name for name in CPU_S if name in offered):
        result = run(reference.launched(name), trials=reference.trials, seed=SEED, out=None)
        mean, standard_error, _ = result.outcomes["score"]
        scores[name] = Score(mean=mean, standard_error=standard_error)
    return scores


def fingerprint(reference: Reference) -> str:
    """While this is unchanged, measuring again would give the same scores."""
    settings = [
        configure(reference.launched(name)).controller.settings.as_table()
        for name in reference.scores
    ]
    world = conditions(configure(reference.launched()))
    facts = [_code(), world, settings, reference.model_dump(exclude={"fingerprint"})]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:20]


@cache
def _code() -> list[str]:
    paths = (path for pattern in CODE for path in ROOT.glob(pattern))
    return sorted(path.read_text(encoding="utf-8") for path in paths)


if __name__ == "__main__":
    for rig, path in files().items():
        references = references_of(rig)
        for each in references:
            each.scores = measured(each)
            each.fingerprint = fingerprint(each)
            print(each.launch, each.settings, {name: s.mean for name, s in each.scores.items()})
        path.write_bytes(REFERENCES.dump_json(references, indent=1) + b"\n")
