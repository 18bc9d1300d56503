"""Drives a rig's routine on a robot, and logs it as any run is logged."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from trundle.launch.commands.calibration.procedure import Procedure
from trundle.launch.commands.calibration.record import DELAY
from trundle.launch.config.config import Config
from trundle.launch.config.overrides import overridden
from trundle.launch.loop.tally import Goal
from trundle.launch.running.arming.confirmation import confirm
from trundle.launch.running.arming.link import measure_delay_s
from trundle.launch.running.job import Job
from trundle.launch.running.opened import opened
from trundle.launch.running.operator import Operator, Status
from trundle.launch.storage import run_folder
from trundle.launch.storage.step_log import StepLog
from trundle.launch.wiring.backends import Connection
from trundle.launch.wiring.streams import streams
from trundle.robot.errors import clean_up

DELAYS_MEASURED = 6
UNJUDGED = {"behaviour": None, "reward": 0.0, "failed": False}


def drive_routine(
    config: Config, procedure: Procedure, seed: int, operator: Operator, out: Path
) -> Path:
    """Return the run folder that holds the log."""
    prepared = overridden(config.launch, procedure.prepared(config))
    duration_s = min(procedure.duration_s, config.limits.run_time_s)
    with opened(prepared, seed, operator=operator) as connection:
        notice = (
            f"The {connection.where} is about to move, for {duration_s:.0f} s. "
            f"{procedure.preparation}\n"
            f"Limits: {config.describe_limits()}.\nCtrl-C stops it."
        )
        if config.launch.on_hardware:
            confirm(operator, notice)
        folder = run_folder.create(out, f"{config.path.stem}-calibration", config.as_table())
        job = Job(prepared, seed, learning=False, goal=Goal(), operator=operator, by_hand=True)
        header = job.header() | {"where": connection.where}
        with closing(StepLog(folder / run_folder.STEPS, operator.say, config.rig, header)) as log:
            _drive(job, procedure, connection, duration_s, log)
    return folder


def _drive(
    job: Job, procedure: Procedure, connection: Connection, duration_s: float, log: StepLog
) -> None:
    robot, clock, steps = connection.robot, connection.clock, 0

    def add(topic: str, **message: Any) -> None:
        log.add(topic, {"trial": 1, "step": steps, **message})

    def sensed(reading: Any) -> dict[str, Any]:
        return {"reading": reading._asdict(), "truth": None}

    for _ in range(DELAYS_MEASURED):
        add("health", health={DELAY: measure_delay_s(connection)})
    # Before arming, so that a cart-pole asks nobody to raise its pole.
    add("start", **sensed(robot.reset()))
    started_s = clock.now_s()

    def share_done() -> float:
        return (clock.now_s() - started_s) / duration_s

    rng = streams(job.seed, learning=False).controller
    status = Status(f"calibrating the {connection.where}", share_done, line=None, pause=None)
    with job.operator.watching(status):
        try:
            robot.arm()
            for action in procedure.routine(job.config, robot, rng):
                reading, steps = robot.step(action), steps + 1
                add("step", requested=action, applied=action, **sensed(reading), **UNJUDGED)
                if share_done() >= 1:
                    break
        finally:  # A routine's own fault must not wait for the terminal and the disk.
            clean_up(robot.disarm, after=sys.exception())
