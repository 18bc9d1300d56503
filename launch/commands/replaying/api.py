"""Replay and export. The command line is a thin layer over these."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from trundle.launch.commands.replaying import jobs
from trundle.launch.commands.replaying.csv_export import write_tables
from trundle.launch.commands.replaying.finding import logs_in
from trundle.launch.commands.replaying.outcome import Difference, Replay
from trundle.launch.commands.replaying.playback import Differs, EndOfTape
from trundle.launch.commands.reporting import reporting
from trundle.launch.config import tables
from trundle.launch.config.arguments import as_path, as_policy, check_counts
from trundle.launch.config.plugins import name_of
from trundle.launch.running.operator import Operator
from trundle.launch.running.perform import perform
from trundle.launch.storage import run_folder
from trundle.launch.storage.log_reader import read_header, read_log, was_closed
from trundle.launch.storage.policy import Policy, learned_by
from trundle.launch.storage.timing import Timing
from trundle.launch.wiring.agent import build_agent
from trundle.launch.wiring.streams import streams
from trundle.robot import InputError

NEEDS_ITS_OWN_TRIALS = ("genetic",)


def replay(
    run: str | Path,
    *,
    learn: bool = False,
    controller: str | type | None = None,
    policy: Policy | str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int | None = None,
    out: str | Path | None = "runs",
    operator: Operator | None = None,
) -> Replay:
    """Feed a run's logs to its controller, and stop at the first `difference` from what it did.

    With `learn`, or another controller than the run's, train that one on the logged steps instead,
    from nothing or from `policy`, and save it in a new run folder.
    """
    check_counts(seed=(seed, 0))
    logs = logs_in(run)
    if not any(topic == "step" for topic, _ in read_log(logs[0])):
        raise InputError(f"{logs[0]} holds no decision. Give a run that took at least one step.")
    changes = jobs.Changes(controller, settings or {}, as_policy(policy), seed)
    if learn or (controller and not _is_own(controller, logs[0])):
        return _learn(logs[0], changes, as_path(out), operator or Operator())
    steps: dict[Path, int] = {}
    for log in logs:
        steps[log], difference = _repeat(log, changes)
        if difference:
            break
        changes = changes._replace(policy=None)  # Scoring begins from what training saved.
    return Replay(steps, not all(map(was_closed, steps)), difference)


def export(run: str | Path, out: str | Path | None = None) -> list[Path]:
    """Write a log as CSV: one file of its decisions, and one of all else. Return their paths.

    `out` is the first file, or a folder for both. By default they go beside the log.
    """
    log = logs_in(run)[0]
    target = as_path(out) or log.parent
    if os.path.isdir(target) or not target.suffix:
        target /= f"{log.stem}.csv"
    return write_tables(log, target)


def _repeat(log: Path, changes: jobs.Changes) -> tuple[int, Difference | None]:
    job, tape = jobs.repeating(log, changes)
    try:
        perform(job, lambda result: None)
    except EndOfTape:
        pass
    except Differs as differs:
        difference = Difference(str(log), *differs.args)
        return tape.steps - (difference.what != "the trial"), difference
    while tape.next.kind not in ("step", "end"):
        tape.take()
    if tape.next.kind == "step":
        return tape.steps, Difference(
            str(log), tape.next.message["step"], "the run", "going on", "over"
        )
    return tape.steps, None


def _learn(log: Path, changes: jobs.Changes, out: Path | None, operator: Operator) -> Replay:
    header = read_header(log)
    if header.get("by_hand") and not (changes.controller or changes.policy):
        raise InputError(f"a person drove the run of {log}. Name a learner with --controller.")
    job, tape = jobs.learning_from(log, changes, out, operator.say)
    name = job.config.controller.name
    if name in NEEDS_ITS_OWN_TRIALS:
        raise InputError(f"{name} judges only what it has tried itself. Choose another learner.")
    if not learned_by(build_agent(job.config, streams(0, True).controller).controller):
        raise InputError(f"{name} learns nothing. Name a learner with --controller.")
    if timing := header.get("timing"):  # It learns for the delay that the logged robot had.
        logged = Timing(**timing)._replace(in_flight=job.config.timing.in_flight)
        job = replace(job, config=replace(job.config, timing=logged))
    with reporting(operator) as results, suppress(EndOfTape):
        perform(job, results.append)
    return Replay({log: tape.steps}, not was_closed(log), trained=results[-1])


def _is_own(controller: str | type, log: Path) -> bool:
    name = name_of(controller) if isinstance(controller, type) else controller
    section = tables.read(log.with_name(run_folder.LAUNCH)).get("controller")
    return isinstance(section, dict) and name.lower() == str(section.get("name")).lower()
