"""Scores a policy in `fast` under two delays, for no more trials than the verdict needs."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from trundle.launch.config.config import Config
from trundle.launch.loop.loop import Loop, Unwatched
from trundle.launch.loop.tally import Goal, columns, tally
from trundle.launch.running.result import Estimate, outcomes_of
from trundle.launch.storage.files import Arrays, fill
from trundle.launch.storage.policy import learned_by
from trundle.launch.wiring.agent import build_agent
from trundle.launch.wiring.streams import streams
from trundle.robot.kernel import native
from trundle.robot.ranges import Ranged

TRIALS = (10, 40, 160)  # In all, at each look at the scores.
STANDARD_ERRORS = 3.0  # Of doubt. More than the usual 2, because there are several looks.
MOST_TRIAL_STEPS = 10_000


class Comparison(NamedTuple):
    as_trained: Estimate
    as_measured: Estimate

    @property
    def shortfall(self) -> float:
        """Return how far the measured delay's score lies below half of the other."""
        return self.as_trained.mean / 2 - self.as_measured.mean

    @property
    def doubt(self) -> float:
        trained, measured = (score.standard_error or 0.0 for score in self)
        return STANDARD_ERRORS * math.hypot(trained / 2, measured)

    @property
    def more_than_halved(self) -> bool:
        return self.as_trained.mean > 0 and self.shortfall > 0


def compare(config: Config, learned: Arrays, trained_s: Ranged, measured_s: float) -> Comparison:
    """Go on until it is clear on which side of a half the score lies, or the trials run out."""
    config = config.with_fresh_starts()
    looks = (_scores(config, learned, delay_s) for delay_s in (trained_s, measured_s))
    for comparison in map(Comparison, *looks):
        if abs(comparison.shortfall) >= comparison.doubt:
            break
    return comparison


def _scores(config: Config, learned: Arrays, delay_s: Ranged) -> Iterator[Estimate]:
    """Yield the score after more and more trials. The seed is fixed, so the verdict is too."""
    rig, rngs = config.rig.with_world(delay_s=delay_s, jitter_s=0.0), streams(0, learning=False)
    task, controller, _ = build_agent(replace(config, rig=rig), rngs.controller)
    fill(learned_by(controller), learned, "the policy")
    counts = tally(len(rig.measures), rows=TRIALS[-1])
    steps = min(config.train.trial_steps, MOST_TRIAL_STEPS)
    loop = native(Loop(rig.model(rngs.world), task, controller, Unwatched(), counts, False, steps))
    for trials in TRIALS:
        while counts.trials() < trials:  # One at a time, so that Ctrl-C is heard.
            loop.run(Goal(trials=counts.trials() + 1))
        yield outcomes_of(rig.outcomes, columns(counts, rig.measures), False)["score"]
