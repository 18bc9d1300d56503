"""How far the training or scoring on view has come. Any thread may ask, since this only reads."""

import numpy as np

from trundle.launch.loop.tally import columns
from trundle.launch.pictures.curves import COUNTED, binned
from trundle.launch.running.result import learners_own, outcomes_of
from trundle.launch.running.stage import Stage
from trundle.launch.view.messages import Curve


def title_of(stage: Stage) -> str:
    config, doing = stage.job.config, "training" if stage.job.learning else "scoring"
    return (
        f"{config.path.stem}, seed {stage.job.seed}: "
        f"{doing} {config.controller.name} in {stage.connection.where}"
    )


def curve_of(stage: Stage) -> Curve:
    """Return the mean outcome in bins of finished trials, but for the guard's checks."""
    rig, history = stage.job.config.rig, columns(stage.tally, stage.job.columns())
    progress = rig.pictures.progress if stage.job.learning else None
    outcome = progress or rig.outcomes[0]
    if outcome.per == "trials" and stage.tally.cut_short():  # It would look like a failure.
        history = {name: column[:-1] for name, column in history.items()}
    own = learners_own(history)
    ends, (means,) = binned([(own[outcome.per], own[outcome.column])])
    points = np.column_stack([ends, outcome.scale * means])
    return Curve(outcome.unit, COUNTED[outcome.per], points[np.isfinite(means)].tolist())


def score_of(stage: Stage) -> str:
    """Return a frozen policy's score so far, if there is one."""
    job, tally = stage.job, stage.tally
    if job.learning:
        return ""
    history = columns(tally, job.columns())
    score = outcomes_of(job.config.rig.outcomes, history, tally.cut_short()).get("score")
    if score is None:
        return ""
    return f"{score} (estimated from odometry)" if job.config.launch.on_hardware else str(score)
