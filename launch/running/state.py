"""What a stage knows: put in from a policy or a checkpoint, and copied out to be saved."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from trundle.launch.loop.tally import columns
from trundle.launch.running.guard.account import Account
from trundle.launch.running.result import Result, outcomes_of
from trundle.launch.running.stage import Stage
from trundle.launch.storage import run_folder
from trundle.launch.storage.checkpoint import Checkpoint, capture
from trundle.launch.storage.policy import Policy, learned_by
from trundle.robot import InputError
from trundle.robot.kernel import compiles


def restored(stage: Stage) -> Stage:
    """Load the job's policy or checkpoint. A guard takes what is known then as deployed."""
    job, controller = stage.job, stage.agent.controller
    if job.policy:
        job.policy.teach(controller)
    elif not job.learning and learned_by(controller):
        job.operator.say("There is no --policy, so this learner knows nothing yet.")
    if job.checkpoint:
        owners = _owners(stage, with_world=resumes_its_world(stage))
        job.checkpoint.restore(owners, stage.streams._asdict())
    if not job.guard:
        return stage
    from trundle.launch.running.guard.guard import Guard  # scipy is slow to import.

    timing = job.policy.timing if job.policy else job.config.timing
    guard = Guard(job.config, job.seed, job.guard, controller, stage.tally, timing)
    if job.checkpoint:
        guard.restore(job.checkpoint)
    return replace(stage, guard=guard)


def resumes_its_world(stage: Stage) -> bool:
    """Say whether the job's checkpoint holds this very world, so that its trial can go on."""
    checkpoint, model = stage.job.checkpoint, _model_settings(stage)
    return checkpoint is not None and model is not None and checkpoint.about["model"] == model


def checkpoint_of(stage: Stage) -> Checkpoint:
    _check_not_diverged(stage)
    job, config, guard = stage.job, stage.job.config, stage.guard
    owners = _owners(stage, with_world=stage.connection.model is not None)
    generators = stage.streams._asdict()
    if guard:
        owners |= guard.owners
        generators |= guard.generators
    return capture(
        owners,
        generators,
        guard=guard.about() if guard else None,
        columns=job.columns(),
        launch=config.path.stem,
        seed=job.seed,
        steps=stage.tally.steps(),
        controller=config.controller.name,
        meaning=config.meaning(),
        backend=config.launch.backend,
        model=_model_settings(stage),
        usb=stage.usb,
        timing=stage.timing._asdict(),
    )


def result_of(stage: Stage, folder: Path | None) -> Result:
    """Return the result, were the run to end now."""
    job, config, tally = stage.job, stage.job.config, stage.tally
    history = columns(tally, job.columns())
    learned, account = _policy_of(stage)
    solved = job.learning and config.rig.solvable and tally.first_held() > 0
    outcomes = {} if job.learning else outcomes_of(config.rig.outcomes, history, tally.cut_short())
    return Result(
        seed=job.seed,
        controller=config.controller.name,
        where=stage.connection.where,
        steps=tally.steps(),
        trials=tally.trials(),
        outcomes=outcomes,
        from_odometry=config.launch.on_hardware,
        solved_at_trial=tally.first_held() if solved else None,
        exact={},
        health=stage.connection.robot.health(),
        policy=folder / run_folder.POLICY if folder and job.learning else None,
        run_dir=folder,
        history=history,
        learned=learned,
        guard=account,
    )


def _policy_of(stage: Stage) -> tuple[Policy, Account | None]:
    """Return the policy to save, and the guard's account of why it is that one."""
    _check_not_diverged(stage)
    config, timing, guard = stage.job.config, stage.timing, stage.guard
    arrays, account = learned_by(stage.agent.controller), None
    if guard:
        arrays, account = guard.standing()
        timing = timing if account.saved == "learned" else guard.deployed_timing
    name, _, settings = config.controller
    copies = {key: array.copy() for key, array in arrays.items()}
    return Policy(name, settings.as_table(), config.meaning(), copies, timing=timing), account


def _owners(stage: Stage, with_world: bool) -> dict[str, object]:
    """Return what holds changing arrays, by its name in a checkpoint."""
    owners: dict[str, object] = {
        "task": stage.agent.task,
        "controller": stage.agent.controller,
        "tally": stage.tally,
        "examiner": stage.examiner,
    }
    if with_world:
        owners["world"] = stage.connection.model
    return owners


def _model_settings(stage: Stage) -> list[dict[str, Any]] | None:
    """Return what the fast model was built from. Its saved state fits no other."""
    rig = stage.job.config.rig
    return [rig.body.as_table(), rig.world.as_table()] if stage.connection.model else None


def _check_not_diverged(stage: Stage) -> None:
    """Keep a built-in learner's NaN from replacing the last good files, as a guard does."""
    controller = stage.agent.controller
    if stage.guard or not compiles(controller):
        return
    if not all(np.isfinite(array).all() for array in learned_by(controller).values()):
        raise InputError(
            f"learning had diverged by step {stage.tally.steps():,}, so it was not saved. "
            "Check the sensors, or lower controller.alpha or controller.gamma."
        )
