"""Refuses to arm a policy that the link's delay would ruin."""

from contextlib import suppress

from trundle.launch.running.arming.comparison import compare
from trundle.launch.running.arming.link import kept_alive, measure_delay_s
from trundle.launch.running.arming.retraining import retraining_command
from trundle.launch.running.job import Job
from trundle.launch.storage.policy import learned_by
from trundle.launch.storage.timing import Timing, timing_in
from trundle.launch.wiring.backends import Connection
from trundle.robot import InputError, RobotFault
from trundle.robot.errors import LinkLost

SAME_WITHIN = 0.1  # Of the time of one decision.


def check_delay(job: Job, connection: Connection, controller: object) -> Timing:
    """Check a restored controller against a disarmed robot. Return what this run trains for."""
    timing = job.config.timing
    if job.config.launch.backend != "serial":
        return timing
    delay_s = None
    if trained := _trained(job):
        delay_s = _measured(job, connection)
        if delay_s is not None and not _covers(delay_s, trained, job):
            _try_in_simulation(job, connection, controller, trained, delay_s)
    elif job.learning:
        with suppress(RobotFault):  # There is nothing to check, and arming will name the fault.
            delay_s = measure_delay_s(connection)
    return timing if delay_s is None else Timing(delay_s, delay_s, timing.in_flight)


def _trained(job: Job) -> Timing | None:
    if job.checkpoint:
        return timing_in(job.checkpoint.about)
    return job.policy.timing if job.policy else None


def _measured(job: Job, connection: Connection) -> float | None:
    try:
        delay_s = measure_delay_s(connection)
    except RobotFault as fault:
        raise LinkLost(
            "the robot does not answer commands, so its delay could not be measured and it was "
            "not armed. Check its cable and its power, then run `trundle check`."
        ) from fault
    if delay_s is None:
        job.operator.say("This driver does not measure its delay, so that was not checked.")
    return delay_s


def _covers(delay_s: float, trained: Timing, job: Job) -> bool:
    slack_s = SAME_WITHIN * job.config.rig.decision_s()
    return trained.least_delay_s - slack_s <= delay_s <= trained.most_delay_s + slack_s


def _try_in_simulation(
    job: Job, connection: Connection, controller: object, trained: Timing, delay_s: float
) -> None:
    trained_s = trained.least_delay_s, trained.most_delay_s
    was, now = _in_ms(*trained_s), _in_ms(delay_s)
    job.operator.say(f"The link's delay is {now}, and the policy was trained for {was}. Trying it.")
    with kept_alive(connection):
        scores = compare(job.config, learned_by(controller), trained_s, delay_s)
    both = f"\n    {scores.as_trained} at {was}\n    {scores.as_measured} at {now}"
    if scores.more_than_halved:
        raise InputError(
            f"not armed: in simulation, this link's delay more than halves the score:{both}\n"
            "Retrain for this delay, and use the new policy:\n"
            f"    {retraining_command(job.config, delay_s)}"
        )
    job.operator.say(f"It passes. In simulation it scores:{both}")


def _in_ms(*ends_s: float) -> str:
    return " to ".join(dict.fromkeys(f"{end_s * 1000:.0f}" for end_s in ends_s)) + " ms"
