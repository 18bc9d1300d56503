"""Brings a robot up: the link, then its sensors and, once that is confirmed, its motors."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack

from trundle.launch.commands.workshop.checks import Checks, checks_for
from trundle.launch.commands.workshop.examination import Ask, Examination
from trundle.launch.commands.workshop.findings import Finding, judged
from trundle.launch.config.config import Config
from trundle.launch.config.overrides import overridden
from trundle.launch.running.arming.link import measure_delay_s
from trundle.launch.running.opened import opened
from trundle.launch.running.operator import Operator
from trundle.robot import InputError, RobotFault
from trundle.robot.errors import Halted, LinkLost

LISTEN_S = 2.0
MOST_BAD_SHARE = 0.05


def examine(
    config: Config, seed: int, operator: Operator, ask: Ask | None, show: Callable[[Finding], None]
) -> list[Finding]:
    if config.launch.backend != "serial":
        raise InputError("check needs a port. Add --port /dev/ttyUSB0, or --port emulator.")
    checks, findings = checks_for(config.rig), []
    if not config.launch.on_hardware:
        config = overridden(config.launch, checks.prepared)
    with ExitStack() as cleanup:
        try:
            connection = cleanup.enter_context(opened(config, seed, operator=operator))
        except LinkLost as refusal:  # There never was a link: the port or the file is wrong.
            raise InputError(str(refusal)) from refusal
        exam = Examination(config, connection, operator.say, None if connection.scene else ask)
        for finding in _findings(exam, checks, operator):
            show(finding)
            findings.append(finding)
    return findings


def _findings(exam: Examination, checks: Checks, operator: Operator) -> Iterator[Finding]:
    sound = True
    for subject, stage in (("link", _link(exam, checks)), ("sensors", checks.sensors(exam))):
        for finding in _up_to_a_fault(subject, stage):
            sound &= finding.ok is not False
            yield finding
    notice = f"Next the motors move. {checks.preparation(exam)}\nCtrl-C stops them."
    if not sound:
        yield Finding("motors", None, "not tried", "Mend the failures above first.")
    elif exam.config.launch.on_hardware and not operator.confirms(notice):
        yield Finding("motors", None, "not tried", "Answer y at a terminal, or add --yes.")
    else:
        yield from _up_to_a_fault("motors", checks.motors(exam))


def _up_to_a_fault(subject: str, findings: Iterator[Finding]) -> Iterator[Finding]:
    try:
        yield from findings
    except Halted:
        raise
    except RobotFault as fault:
        cause, _, remedy = str(fault).partition(". ")
        yield Finding(subject, False, cause, remedy)


def _link(exam: Examination, checks: Checks) -> Iterator[Finding]:
    yield Finding("handshake", True, exam.connection.where)
    robot = exam.connection.robot
    before = robot.health()  # Noise from before the handshake does not count.
    exam.idle(LISTEN_S)
    health = robot.health()
    good, bad = (health.get(key, 0) - before.get(key, 0) for key in ("frames", "bad_frames"))
    yield judged(
        "link",
        bad <= MOST_BAD_SHARE * (good + bad),
        f"{good:g} good frames and {bad:g} bad in {LISTEN_S:g} s" if good else "stays up",
        "Use a shorter or shielded cable, and keep it away from the motors' wires.",
    )
    if (delay_s := measure_delay_s(exam.connection)) is None:
        yield Finding("delay", None, "this driver does not measure it")
        return
    round_trip_s = delay_s - health.get("smoothing_s", 0.0)
    yield judged(
        "delay",
        round_trip_s <= checks.most_round_trip_s,
        f"world.delay_s = {delay_s:g}, with {round_trip_s * 1000:.0f} ms there and back "
        f"(at most {checks.most_round_trip_s * 1000:.0f})",
        "Plug the robot straight into this computer. "
        "On an FTDI adapter, set the latency timer to 1 ms.",
    )
