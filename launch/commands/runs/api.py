"""Train and run. The command line is a thin layer over these."""

import time
from dataclasses import replace
from pathlib import Path

from trundle.launch.commands.reporting import reporting
from trundle.launch.config.arguments import as_launch, as_path, as_policy, check_counts
from trundle.launch.config.config import Config, Training, configure
from trundle.launch.config.launch import Launch
from trundle.launch.config.resume import resumed
from trundle.launch.loop.tally import UNLIMITED, Goal
from trundle.launch.running.guard.terms import terms_for
from trundle.launch.running.job import Job
from trundle.launch.running.operator import Operator
from trundle.launch.running.perform import perform
from trundle.launch.running.result import Result
from trundle.launch.storage import run_folder
from trundle.launch.storage.policy import Policy
from trundle.launch.view.view import View, viewing
from trundle.robot import InputError

SLOW_TRIALS = 20  # Scored by default, on every backend but `fast`.


def train(
    launch: Launch | str | Path,
    *,
    steps: int | None = None,
    trials: int | None = None,
    seed: int | None = None,
    start_from: Policy | str | Path | None = None,
    resume: str | Path | None = None,
    guard: bool | None = None,
    out: str | Path | None = "runs",
    operator: Operator | None = None,
    report: bool = True,
    view: View | bool = False,
) -> Result:
    """Learn for `steps` decisions, then score the frozen policy on `trials` fresh starts.

    `start_from` begins a new run with a policy's knowledge. `resume` goes on with a run folder's
    own settings, seed and counts. With `guard`, as by default when a robot starts from a policy,
    only what has proved better than that policy is saved. With `out=None` nothing is written,
    and with `report=False` nothing is drawn. With `view`, a page shows the run as it goes.
    """
    launch, operator = as_launch(launch), operator or Operator()
    check_counts(steps=(steps, 1), trials=(trials, 0), seed=(seed, 0))
    if resume is not None and start_from is not None:
        raise InputError("--from starts a new run and --resume goes on with an old one. Drop one.")
    policy, checkpoint = as_policy(start_from), None
    if resume is None:
        config = configure(launch, policy)
    else:
        config, checkpoint = resumed(launch, Path(resume), seed, operator.say)
        seed = checkpoint.about["seed"]
    if steps:
        total = int(steps) + (checkpoint.about["steps"] if checkpoint else 0)
        config = replace(config, train=Training(steps=total, trial_steps=config.train.trial_steps))
    if trials is None:
        trials = 0 if launch.on_hardware else _default_trials(config)
    job = Job(
        config=config,
        seed=int(seed or 0),
        learning=True,
        goal=_goal(config.train.steps, config.train.trials, config.train.hold_trials),
        operator=operator,
        out=as_path(out),
        policy=policy,
        checkpoint=checkpoint,
        guard=terms_for(config, guard, policy, checkpoint, exact_steps=bool(steps)),
    )
    with viewing(view, job) as job, reporting(job.operator, launch if report else None) as results:
        started_s = time.monotonic()
        perform(job, results.append)
        if trials:
            results.append(_scored(results[-1], job, trials, time.monotonic() - started_s))
    return results[-1]


def run(
    launch: Launch | str | Path,
    *,
    policy: Policy | str | Path | None = None,
    steps: int | None = None,
    trials: int | None = None,
    seed: int | None = None,
    out: str | Path | None = "runs",
    operator: Operator | None = None,
    report: bool = True,
    view: View | bool = False,
) -> Result:
    """Act greedily, without learning, until `steps` decisions or `trials` trials, and score it."""
    launch, operator = as_launch(launch), operator or Operator()
    check_counts(steps=(steps, 1), trials=(trials, 1), seed=(seed, 0))
    loaded = as_policy(policy)
    config = configure(launch, loaded)
    if not (steps or trials):
        trials = _default_trials(config)
    job = Job(
        config=config,
        seed=int(seed or 0),
        learning=False,
        goal=_goal(steps, trials),
        operator=operator,
        out=as_path(out),
        policy=loaded,
    )
    with viewing(view, job) as job, reporting(job.operator, launch if report else None) as results:
        perform(job, results.append)
    return results[-1]


def _scored(trained: Result, job: Job, trials: int, took_s: float) -> Result:
    if job.view:
        job.view.check()  # After STOP, the robot is not even opened again.
    config = job.config.with_fresh_starts()
    if config.launch.on_hardware:  # Scoring gets what training left of the limits.
        left = {"run_time_s": max(0.0, config.limits.run_time_s - took_s)}
        left["wound_deg"] = trained.health.get("wound_deg", 0.0)
        config = replace(config, limits=config.limits.model_copy(update=left))
    scoring = Job(
        config=config,
        seed=job.seed,
        learning=False,
        goal=_goal(trials=trials),
        operator=job.operator,
        policy=trained.learned,
        log_path=trained.run_dir / run_folder.SCORING_STEPS if trained.run_dir else None,
        view=job.view,
    )
    scores: list[Result] = []
    perform(scoring, scores.append)
    return replace(trained, outcomes=scores[0].outcomes)


def _goal(steps: int | None = None, trials: int | None = None, held_in_a_row: int = 0) -> Goal:
    """A count of 0 or None sets no end."""
    return Goal(*(int(count or UNLIMITED) for count in (steps, trials, held_in_a_row)))


def _default_trials(config: Config) -> int:
    return config.rig.scored_trials if config.launch.backend == "fast" else SLOW_TRIALS
