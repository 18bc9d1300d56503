"""Scores the baselines in the shipped worlds that are slow as plain Python, for reports to show."""

from common import report

from trundle.launch import Launch, run
from trundle.launch.config import tables
from trundle.launch.reports.baselines import CPU_S
from trundle.launch.reports.reference_scores import (
    FILE,
    REFERENCES,
    SEED,
    Reference,
    Score,
    alike,
    opening,
)
from trundle.robot.helicopter.pattern import PATTERNS

TRIALS = 1000
SETTINGS = {
    "pusher": [{}],
    "backgammon": [{}],
    "helicopter": [{"world.pattern": pattern} for pattern in PATTERNS],
}


def worlds() -> list[Reference]:
    found = []
    for path in sorted(tables.SHIPPED.glob("*.toml"), key=lambda path: path.stem):
        rig = tables.read(path)["rig"]
        for settings in SETTINGS.get(rig, []):
            world = Reference(rig=rig, launch=path.stem, settings=settings, scores={})
            if not any(alike(world.config(), other.config()) for other in found):
                found.append(world)
    return found


def scored(world: Reference, controller: str) -> Score:
    launch = Launch(world.launch, controller=controller, settings=world.settings)
    score = run(launch, trials=TRIALS, seed=SEED, out=None).outcomes["score"]
    report(f"{world.launch} {world.settings or ''} {controller}", str(score))
    mean, error, _ = score
    first = opening(world.config(controller))
    return Score(mean=mean, standard_error=error, trials=TRIALS, opening=first)


if __name__ == "__main__":
    references = worlds()
    for each in references:
        offered = each.config().rig.controllers
        each.scores = {name: scored(each, name) for name in CPU_S if name in offered}
    FILE.write_bytes(REFERENCES.dump_json(references, indent=1) + b"\n")
