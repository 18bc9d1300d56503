"""Brings the reference scores that reports show up to date: python -m benchmarks.baselines

To add a world, copy an entry of the rig's reference_scores.json, and change its launch.
"""

import hashlib
from collections.abc import Iterator

import numpy as np

from trundle.launch import run
from trundle.launch.config.config import configure
from trundle.launch.loop.loop import Loop
from trundle.launch.loop.tally import Tally
from trundle.launch.reports.baselines import CPU_S
from trundle.launch.reports.reference_scores import (
    REFERENCES,
    SEED,
    Reference,
    Score,
    files,
    references_of,
)
from trundle.launch.reports.rollout import rollout
from trundle.launch.running.result import outcomes_of
from trundle.robot.compiler.fingerprint import fingerprint as code_of


def measured(reference: Reference) -> dict[str, Score]:
    offered, scores = configure(reference.launched()).rig.controllers, {}
    for name in (name for name in CPU_S if name in offered):
        result = run(reference.launched(name), trials=reference.trials, seed=SEED, out=None)
        mean, standard_error, _ = result.outcomes["score"]
        scores[name] = Score(mean=mean, standard_error=standard_error)
    return scores


def fingerprint(reference: Reference) -> str:
    """While this is unchanged, measuring again would give the same scores."""
    facts = [reference.model_dump_json(exclude={"fingerprint"})]
    facts += map(code_of, (Loop, Tally, outcomes_of))
    for name in reference.scores:
        config, world, agent = rollout(configure(reference.launched(name)), SEED)
        facts += described((world, agent.task, agent.controller))
        facts += described((config.train.trial_steps, config.rig.measures, config.rig.outcomes))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


def described(thing: object) -> Iterator[str]:
    """Yield the code, the settings and the state of a part, and of all the parts in it."""
    if isinstance(thing, tuple):
        yield code_of(type(thing))
        for member in thing:
            yield from described(member)
    elif isinstance(thing, np.random.Generator):
        yield str(thing.bit_generator.state)
    elif isinstance(thing, np.ndarray):  # Rounded, since processors differ in the last digits.
        yield hashlib.sha256(thing.astype(float).round(9).tobytes()).hexdigest()
    else:
        yield repr(thing)


if __name__ == "__main__":
    for rig, path in files().items():
        references = references_of(rig)
        for each in references:
            if each.fingerprint != fingerprint(each):
                each.scores = measured(each)
                each.fingerprint = fingerprint(each)
            print(each.launch, each.settings, {name: s.mean for name, s in each.scores.items()})
        path.write_bytes(REFERENCES.dump_json(references, indent=1) + b"\n")
