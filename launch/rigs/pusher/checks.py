"""The box-pusher's keys and checks."""

import math
from collections.abc import Iterator
from typing import cast

from trundle.drivers.arduino.pusher import ArduinoBase
from trundle.launch.commands.workshop.checks import Checks
from trundle.launch.commands.workshop.examination import Examination
from trundle.launch.commands.workshop.findings import (
    Finding,
    counts_backward,
    encoder,
    judged,
    motor,
    switch,
)
from trundle.launch.rigs.pusher.scale_check import counts_per_m, encoder_scale
from trundle.launch.rigs.pusher.speed_checks import speeds
from trundle.robot.pusher import Base, Body, Move, Odometry, PusherRobot
from trundle.robot.pusher.robot import SWEEP_TIMEOUT_S

SIDES = ("left", "right")
PULSE_S = 0.6
COAST_S = 0.5
LEAST_ROLL_M = 0.005
ASKEW_RAD = math.radians(5)  # By which a person may miss facing a wall.


def _place(exam: Examination) -> None:
    """Stand a simulated robot as a person is asked to, in the bare room."""
    scene, must_face_a_wall = exam.connection.scene, counts_per_m(exam) is not None
    while scene:
        x_m, y_m, heading_rad = scene.floor.pose
        faces_a_wall = abs(math.remainder(heading_rad, math.tau / 4)) < ASKEW_RAD
        if max(abs(x_m), abs(y_m)) <= 1 and (faces_a_wall or not must_face_a_wall):
            return
        scene.lay_out()


def _sensors(exam: Examination) -> Iterator[Finding]:
    _place(exam)
    body: Body = exam.config.rig.body
    base: Base = exam.connection.device
    asked_s = base.odometry().time_s
    live = exam.idle(SWEEP_TIMEOUT_S, until=lambda: base.echoes().oldest_s >= asked_s)
    yield judged(
        "sweep",
        live,
        f"every range sensor reported in {(base.odometry().time_s - asked_s) * 1000:.0f} ms"
        if live
        else f"a range sensor has not reported in {SWEEP_TIMEOUT_S:g} s",
        "Check the power and the signal wires of each.",
    )
    if live:
        for number in range(len(body.sonars)):
            yield _sonar(exam, body, base, number)
    if body.bump == "bumper":
        yield _bumper(exam, base)
    if math.isfinite(battery_v := base.odometry().battery_v):
        lowest_v = exam.config.limits.battery_v
        detail = f"{battery_v:.1f} V; limits.battery_v is {lowest_v:g}"
        yield judged("battery", battery_v >= lowest_v, detail, "Charge it.")


def _sonar(exam: Examination, body: Body, base: Base, number: int) -> Finding:
    subject, angle_deg = f"{body.sensor} {number}", body.sonars[number].angle_deg
    place = f"at {angle_deg:+g} degrees"

    def echoing() -> bool:
        return math.isfinite(base.echoes().ranges_m[number])

    answers = echoing() or exam.by_hand(f"Hold your hand before {subject}, {place}.", echoing)
    if answers:
        return Finding(subject, True, f"{base.echoes().ranges_m[number]:.2f} m {place}")
    if answers is None:
        return Finding(subject, None, f"reports, but has nothing in range {place}")
    return Finding(subject, False, f"saw no hand {place}", "Check its wires, or replace it.")


def _bumper_state(base: Base) -> tuple[bool, int]:
    """Return whether it is pressed now, and a number that rises with a press."""
    pressed = base.echoes().bumper
    if isinstance(base, ArduinoBase):  # Its `bumper` stays on from a touch until the next move.
        return bool(base.link.newest.switches), base.link.presses
    return pressed, int(pressed)


def _bumper(exam: Examination, base: Base) -> Finding:
    pressed, presses = _bumper_state(base)
    if pressed:
        remedy = "Free it. If nothing touches it, wire its switch to be open at rest."
        return Finding("bumper", False, "pressed", remedy)
    felt = exam.by_hand("Press the bumper.", lambda: _bumper_state(base)[1] > presses)
    return switch("bumper", felt, "Check its switch and its wires.")


def _preparation(exam: Examination) -> str:
    each_wheel = "Each wheel rolls a few centimetres, left then right: watch which way."
    if exam.ask and counts_per_m(exam):
        return (
            f"Stand the robot on the floor, facing a bare wall about a metre away. {each_wheel} "
            "Then it creeps towards the wall, to test its encoders' scale."
        )
    if exam.config.rig.body.encoders or not exam.ask:
        return f"Leave half a metre clear around the robot. {each_wheel}"
    return (
        f"Stand the robot on the floor, about a metre from a bare wall. {each_wheel} "
        "Then it spins and drives at the wall, to measure its speeds."
    )


def _motors(exam: Examination) -> Iterator[Finding]:
    """Try both wheels before judging either, because one setting holds the signs of both."""
    has_encoders = exam.config.rig.body.encoders
    seen, counted_m = zip(*(_roll(exam, index) for index in (0, 1)), strict=True)
    moved = [abs(count_m) >= LEAST_ROLL_M if has_encoders else None for count_m in counted_m]
    wrong = [seen[n] is False and moved[n] is not False for n in (0, 1)]
    reverse_motors = exam.reversing("motor_signs", "swap the motor's two wires", wrong)
    wrong = [counts_backward(seen[n], counted_m[n], LEAST_ROLL_M) for n in (0, 1)]
    reverse_encoders = exam.reversing("encoder_signs", "swap the encoder's two signal wires", wrong)
    for n, side in enumerate(SIDES):
        yield motor(f"{side} motor", seen[n], moved[n], reverse_motors)
        if has_encoders:
            yield encoder(f"{side} encoder", seen[n], counted_m[n], LEAST_ROLL_M, reverse_encoders)
    if has_encoders:
        yield from _scale(exam, sound=all(seen) and min(counted_m) >= LEAST_ROLL_M)
    elif all(seen):
        yield from speeds(exam)
    else:  # With a motor reversed, a spin is a blind drive across the room.
        remedy = "They are measured once you confirm, at a terminal, that both wheels roll forward."
        yield Finding("speeds", None, "not measured", remedy)


def _scale(exam: Examination, sound: bool) -> Iterator[Finding]:
    if (scale := counts_per_m(exam)) is None:
        return
    if sound:
        yield encoder_scale(exam, scale)
    else:  # With a sign wrong, the speed loop would run away.
        remedy = "It is tested once you confirm, at a terminal, that both wheels roll forward."
        yield Finding("encoder scale", None, "not tested", remedy)


def _roll(exam: Examination, index: int) -> tuple[bool | None, float]:
    """Pivot on the other wheel, briefly: with a sign wrong, a speed loop runs away.

    Return whether this wheel was seen to roll forward, and how far odometry says that it did.
    """
    body: Body = exam.config.rig.body
    robot = cast(PusherRobot, exam.connection.robot)
    base: Base = exam.connection.device
    offset_m = getattr(exam.serial, "track_m", 1.6 * body.radius_m) * (index - 0.5)

    def rolled_m(odometry: Odometry) -> float:
        return odometry.travel_m + offset_m * odometry.heading_rad

    question = f"Did the {SIDES[index]} wheel roll forward?"
    verdict = exam.witness(question, lambda scene: rolled_m(scene.odometry()))
    start_m = rolled_m(base.odometry())
    speed_m_per_s = min(body.speed_m_per_s / 3, math.radians(body.turn_deg_per_s) * abs(offset_m))
    robot.arm()
    for _ in range(math.ceil(PULSE_S / base.period_s)):
        robot.drive(speed_m_per_s, speed_m_per_s / offset_m)
    robot.disarm()
    exam.idle(COAST_S)
    counted_m = rolled_m(base.odometry()) - start_m
    return verdict(), counted_m


CHECKS = Checks(
    keys={
        "w": Move.FORWARD,
        "a": Move.LEFT_22,
        "d": Move.RIGHT_22,
        "z": Move.LEFT_45,
        "c": Move.RIGHT_45,
    },
    most_round_trip_s=0.3,
    sensors=_sensors,
    preparation=_preparation,
    motors=_motors,
    prepared={"world": {"length_m": 4, "width_m": 4, "boxes": 0, "obstacles": []}},
)
