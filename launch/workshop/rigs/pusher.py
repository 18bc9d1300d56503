"""The box-pusher's keys and checks."""

import math
from collections.abc import Iterator
from typing import Any

from trundle.launch.workshop.findings import Examination, Finding, encoder, judged, motor
from trundle.launch.workshop.rigs import Kit
from trundle.launch.workshop.rigs.pusher_speeds import speeds
from trundle.robot.pusher import Base, Body, Move, Odometry
from trundle.robot.pusher.robot import SWEEP_TIMEOUT_S

PULSE_S = 0.6
COAST_S = 0.5
LEAST_ROLL_M = 0.005


def _sensors(exam: Examination) -> Iterator[Finding]:
    scene = exam.connection.scene
    while scene and max(abs(scene.floor.pose[:2])) > 1:  # As a person would: a metre from a wall.
        scene.lay_out()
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
    for number in range(len(body.sonars)) if live else ():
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


def _bumper(exam: Examination, base: Base) -> Finding:
    if base.echoes().bumper:
        remedy = "Free it. If nothing touches it, wire its switch to be open at rest."
        return Finding("bumper", False, "pressed", remedy)
    answers = exam.by_hand("Press the bumper.", lambda: base.echoes().bumper)
    if answers is None:
        return Finding("bumper", None, "released, and nobody is there to press it")
    detail = "felt the press" if answers else "felt no press"
    return judged("bumper", answers, detail, "Check its switch and its wires.")


def _preparation(exam: Examination) -> str:
    each_wheel = "Each wheel rolls a few centimetres, left then right: watch which way."
    if exam.config.rig.body.encoders:
        return f"Leave half a metre clear around the robot. {each_wheel}"
    return (
        f"Stand the robot on the floor, about a metre from a bare wall. {each_wheel} "
        "Then it spins and drives at the wall, to measure its speeds."
    )


def _motors(exam: Examination) -> Iterator[Finding]:
    findings = []
    for index in (0, 1):
        findings += (wheel := _wheel(exam, index))
        yield from wheel
    if not exam.config.rig.body.encoders and all(found.ok is not False for found in findings):
        yield from speeds(exam)


def _wheel(exam: Examination, index: int) -> list[Finding]:
    """Pivot on the other wheel, briefly: with a sign wrong, a speed loop runs away."""
    body: Body = exam.config.rig.body
    robot: Any = exam.connection.robot
    base: Base = exam.connection.device
    side = ("left", "right")[index]
    offset_m = getattr(exam.serial, "track_m", 1.6 * body.radius_m) * (index - 0.5)

    def rolled_m(odometry: Odometry) -> float:
        return odometry.travel_m + offset_m * odometry.heading_rad

    question = f"Did the {side} wheel roll forward?"
    verdict = exam.witness(question, lambda scene: rolled_m(scene.odometry()))
    start_m = rolled_m(base.odometry())
    speed_m_per_s = min(body.speed_m_per_s / 3, math.radians(body.turn_deg_per_s) * abs(offset_m))
    robot.arm()
    for _ in range(math.ceil(PULSE_S / base.period_s)):
        robot.drive(speed_m_per_s, speed_m_per_s / offset_m)
    robot.disarm()
    exam.idle(COAST_S)
    counted_m, seen = rolled_m(base.odometry()) - start_m, verdict()

    moved = abs(counted_m) >= LEAST_ROLL_M if body.encoders else None
    reverse = exam.reversing("motor_signs", index, "swap the motor's two wires")
    findings = [motor(f"{side} motor", seen, moved, reverse)]
    if body.encoders:
        reverse = exam.reversing("encoder_signs", index, "swap the encoder's two signal wires")
        findings.append(encoder(f"{side} encoder", seen, counted_m, LEAST_ROLL_M, reverse))
    return findings


KIT = Kit(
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
