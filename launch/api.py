"""Train, run, open a robot, or bring one up. The command line is a thin layer over these."""

import json
import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

from trundle.drivers.transport import PortInfo, list_ports
from trundle.launch.config.config import MOST_STEPS, Config, Training, configure
from trundle.launch.config.launch import EMULATOR, Launch
from trundle.launch.config.resume import resumed
from trundle.launch.loop.job import Job
from trundle.launch.loop.operator import Operator
from trundle.launch.loop.perform import perform
from trundle.launch.loop.tally import UNLIMITED, Goal
from trundle.launch.reports.result import Result
from trundle.launch.storage import run_folder
from trundle.launch.storage.files import write_atomically
from trundle.launch.storage.policy import Policy, load_policy
from trundle.launch.workshop.check import examine
from trundle.launch.workshop.emulate import serve
from trundle.launch.workshop.findings import Ask, Finding
from trundle.launch.workshop.firmware import sketch_for
from trundle.launch.workshop.opened import opened
from trundle.launch.workshop.probe import identify
from trundle.launch.workshop.teleop import Keys, by_hand
from trundle.robot import InputError, Robot
from trundle.robot.errors import clean_up


def train(
    launch: Launch | str | Path,
    *,
    steps: int | None = None,
    trials: int | None = None,
    seed: int | None = None,
    start_from: Policy | str | Path | None = None,
    resume: str | Path | None = None,
    out: str | Path | None = "runs",
    operator: Operator | None = None,
) -> Result:
    """Learn for `steps` decisions, then score the frozen policy on `trials` fresh starts.

    `start_from` begins a new run with a policy's knowledge. `resume` goes on with a run folder's
    own settings, seed and counts. With `out=None` nothing is written.
    """
    launch, operator = _as_launch(launch), operator or Operator()
    _check_counts(steps=(steps, 1), trials=(trials, 0), seed=(seed, 0))
    if resume is not None and start_from is not None:
        raise InputError("--from starts a new run and --resume goes on with an old one. Drop one.")
    policy, checkpoint = _as_policy(start_from), None
    if resume is None:
        config = configure(launch, policy)
    else:
        config, checkpoint = resumed(launch, Path(resume), seed, operator.say)
        seed = checkpoint.about["seed"]
    if steps:
        total = int(steps) + (checkpoint.about["steps"] if checkpoint else 0)
        config = replace(config, train=Training(steps=total, trial_steps=config.train.trial_steps))
    counts = (config.train.steps, config.train.trials, config.train.hold_trials)
    goal = Goal(*(count or UNLIMITED for count in counts))
    job = Job(config, int(seed or 0), True, goal, operator, _as_path(out))
    with _reporting(operator) as results:
        started_s = time.monotonic()
        perform(replace(job, policy=policy, checkpoint=checkpoint), results.append)
        if trials is None:
            trials = 0 if launch.on_hardware else _default_trials(launch)
        if trials:
            results.append(_scored(results[-1], job, int(trials), time.monotonic() - started_s))
    if results[-1].run_dir and results[-1].trials:
        from trundle.launch.reports.curve import draw_curve  # matplotlib is slow to import.

        draw_curve(results[-1].run_dir / run_folder.CURVE, results[-1], config.rig.outcomes[0])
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
) -> Result:
    """Act greedily, without learning, until `steps` decisions or `trials` trials, and score it."""
    launch, operator = _as_launch(launch), operator or Operator()
    _check_counts(steps=(steps, 1), trials=(trials, 1), seed=(seed, 0))
    loaded = _as_policy(policy)
    job = Job(
        config=configure(launch, loaded),
        seed=int(seed or 0),
        learning=False,
        operator=operator,
        out=_as_path(out),
        goal=Goal(
            int(steps or UNLIMITED),
            int(trials or (UNLIMITED if steps else _default_trials(launch))),
        ),
        policy=loaded,
    )
    with _reporting(operator) as results:
        perform(job, results.append)
    return results[-1]


@contextmanager
def open_robot(launch: Launch | str | Path, *, seed: int = 0) -> Iterator[Robot[Any]]:
    """Give the launch's robot, disarmed. Its motors stop on the way out, and on any stop signal."""
    with opened(configure(_as_launch(launch)), seed) as connection:
        yield connection.robot


def ports() -> list[PortInfo]:
    """Return this machine's serial ports with their USB identities. None is opened."""
    return list_ports()


def probe(port: str, launches: Sequence[str | Path], *, operator: Operator | None = None) -> str:
    """Return the first of `launches`, all for one driver, whose handshake `port` passes.

    No motor is armed.
    """
    return identify(port, launches, (operator or Operator()).say)


def check(
    launch: Launch,
    *,
    seed: int | None = None,
    operator: Operator | None = None,
    ask: Ask | None = None,
    show: Callable[[Finding], None] = lambda finding: None,
) -> list[Finding]:
    """Test the link, the sensors and, if the operator confirms, the motors and encoders.

    `ask` puts a yes-or-no question to a person beside a real robot. Without it, what only a
    person can tell is left open. `show` gets each finding as it is made.
    """
    _check_counts(seed=(seed, 0))
    config = configure(_as_launch(launch))
    return examine(config, int(seed or 0), operator or Operator(), ask, show)


def teleop(
    launch: Launch | str | Path,
    keys: Keys,
    *,
    seed: int | None = None,
    out: str | Path | None = "runs",
    operator: Operator | None = None,
) -> Result:
    """Take one decision for each key that `keys()` returns, until it returns "q"."""
    operator = operator or Operator()
    _check_counts(seed=(seed, 0))
    job = by_hand(configure(_as_launch(launch)), int(seed or 0), keys, operator, _as_path(out))
    with _reporting(operator) as results:
        perform(job, results.append)
    return results[-1]


def emulate(
    launch: Launch | str | Path,
    on_ready: Callable[[str], None],
    *,
    tcp_port: int | None = None,
    faults: Sequence[str] = (),
    duration_s: float = math.inf,
    seed: int | None = None,
    operator: Operator | None = None,
) -> None:
    """Serve the launch's robot on a pty, or on a loopback socket, and give `on_ready` its address.

    Each fault is NAME[=VALUE][@SECONDS]. It returns after `duration_s`, or at an `unplug`.
    """
    _check_counts(seed=(seed, 0))
    config, say = _for_serial(launch), (operator or Operator()).say
    serve(config, int(seed or 0), tcp_port, faults, duration_s, on_ready, say)


def firmware(launch: Launch | str | Path, folder: str | Path | None = None) -> Path:
    """Write the launch's Arduino sketch, by default to a folder of its name. Return the `.ino`."""
    return sketch_for(_for_serial(launch), _as_path(folder))


def _for_serial(launch: Launch | str | Path) -> Config:
    return configure(replace(_as_launch(launch), backend="serial", port=EMULATOR))


def _scored(trained: Result, job: Job, trials: int, took_s: float) -> Result:
    config = job.config
    if config.launch.on_hardware:  # Scoring gets what training left of the limits.
        left = {"run_time_s": max(0.0, config.limits.run_time_s - took_s)}
        left["wound_deg"] = trained.health.get("wound_deg", 0.0)
        config = replace(config, limits=config.limits.model_copy(update=left))
    scores: list[Result] = []
    log_path = trained.run_dir and trained.run_dir / run_folder.SCORING_STEPS
    scoring = Job(config, job.seed, False, Goal(trials=trials), job.operator, log_path=log_path)
    perform(replace(scoring, policy=trained.learned), scores.append)
    return replace(trained, outcomes=scores[0].outcomes)


@contextmanager
def _reporting(operator: Operator) -> Iterator[list[Result]]:
    results: list[Result] = []
    try:
        yield results
    finally:
        if results:
            clean_up(
                lambda: _write_result(results[-1]),
                lambda: operator.finished(results[-1]),
                after=sys.exception(),
            )


def _write_result(result: Result) -> None:
    if result.run_dir:
        summary = json.dumps(result.summary(), indent=2) + "\n"
        write_atomically(result.run_dir / run_folder.RESULT, summary.encode())


def _check_counts(**counts: tuple[int | None, int]) -> None:
    for name, (count, least) in counts.items():
        if count is not None and not (isinstance(count, Integral) and least <= count <= MOST_STEPS):
            raise InputError(f"--{name} is {count}. Give a whole number from {least} to 10^15.")


def _default_trials(launch: Launch) -> int:
    return 100 if launch.backend == "fast" else 20


def _as_launch(launch: Launch | str | Path) -> Launch:
    return launch if isinstance(launch, Launch) else Launch(launch)


def _as_policy(policy: Policy | str | Path | None) -> Policy | None:
    return policy if policy is None or isinstance(policy, Policy) else load_policy(policy)


def _as_path(path: str | Path | None) -> Path | None:
    return None if path is None else Path(path)
