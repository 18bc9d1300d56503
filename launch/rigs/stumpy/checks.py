"""Stumpy's keys and checks."""

from collections.abc import Iterator
from functools import partial

from trundle.launch.commands.workshop.checks import Checks
from trundle.launch.commands.workshop.examination import Examination
from trundle.launch.commands.workshop.findings import Finding, encoder, motor
from trundle.robot.stumpy import Body, Crawler, Move

LEAST_ROLL_M = 0.002


def _sensors(exam: Examination) -> Iterator[Finding]:
    crawler: Crawler = exam.connection.device
    first_s = crawler.sample().time_s
    if exam.idle(1.0, until=lambda: crawler.sample().time_s > first_s):
        yield Finding("samples", True, f"the wheel is at {crawler.sample().travel_m:+.3f} m")
    else:
        yield Finding("samples", False, "none came in 1 s", "Check the board's power and cable.")


def _true_angle_rad(joint: int, scene: Crawler) -> float:
    return scene.sample().angles[joint]


def _motors(exam: Examination) -> Iterator[Finding]:
    body: Body = exam.config.rig.body
    robot, grid = exam.connection.robot, body.grid()

    def sweep(move: Move) -> float:
        """Take a joint to its end, and return how far the wheel rolled."""
        robot.arm()
        return float(sum(robot.step(move).travel_m for _ in range(max(grid) - 1)))

    joints = (
        ("shoulder servo", Move.LOWER, Move.RAISE, "Did the upper arm rise last?"),
        ("elbow servo", Move.RETRACT, Move.EXTEND, "Did the forearm reach out last?"),
    )
    for index, (subject, back, forth, question) in enumerate(joints):
        sweep(back)
        verdict = exam.witness(question, partial(_true_angle_rad, index))
        sweep(forth)
        robot.disarm()
        wrong = [joint == index for joint in range(len(joints))]
        reverse = exam.reversing("us_per_deg", "mount the servo the other way round", wrong)
        yield (finding := motor(subject, verdict(), None, reverse))
        if finding.ok is False:
            return

    sweep(Move.LOWER)
    verdict = exam.witness("Did the body end by moving forward?", lambda scene: scene.true_x_m())
    counted_m = sweep(Move.RETRACT)
    robot.disarm()
    reverse = exam.reversing("encoder_sign", "swap the encoder's two signal wires")
    yield encoder("wheel encoder", verdict(), counted_m, LEAST_ROLL_M, reverse)


CHECKS = Checks(
    keys={"w": Move.RAISE, "s": Move.LOWER, "d": Move.EXTEND, "a": Move.RETRACT},
    most_round_trip_s=0.1,
    sensors=_sensors,
    preparation=lambda exam: (
        "Stand Stumpy on the floor, and watch: each joint goes to its ends, and then the arm pulls."
    ),
    motors=_motors,
)
