"""Limits and the life cycle, seen at the device."""

import math
from itertools import pairwise

import numpy as np
import pytest

from trundle.robot import RobotFault, SimulatedClock
from trundle.robot.errors import Halted
from trundle.robot.limits import Limits
from trundle.robot.pusher import Base, Body, Echoes, Move, Odometry, PusherRobot


class Spy(Base):
    period_s = response_s = 0.1

    def __init__(self):
        self.state = Odometry(0.0, 0.0, 0.0, moving=False)
        self.setpoints, self.headings, self.calls = [], [], []
        self.ranges_m, self.bumper, self.sonar_age_s = (1.0,) * 8, False, 0.0
        self.battery_v = 13.0
        self.on_drive = lambda: None

    def drive(self, speed_m_per_s, turn_rad_per_s):
        self.setpoints.append((speed_m_per_s, turn_rad_per_s))
        self.state = self.state.after(0.1, speed_m_per_s * 0.1, turn_rad_per_s * 0.1)
        self.headings.append(math.degrees(self.state.heading_rad))
        self.on_drive()

    def odometry(self):
        return self.state._replace(battery_v=self.battery_v)

    def echoes(self):
        return Echoes(self.state.time_s - self.sonar_age_s, self.ranges_m, self.bumper)

    def enable(self):
        self.calls.append("enable")

    def disable(self):
        self.calls.append("disable")

    def close(self):
        self.calls.append("close")


def armed(base, body=None, **limits):
    robot = PusherRobot(base, body or Body(), SimulatedClock(), limits=Limits(**limits))
    robot.arm()
    robot.reset()
    return robot


def test_speed_and_acceleration_are_limited_on_the_host():
    base = Spy()
    armed(base, Body(speed_m_per_s=1, step_m=0.5, acceleration_m_per_s2=0.5)).step(Move.FORWARD)
    speeds = [speed for speed, _ in base.setpoints]
    assert max(speeds) == 0.25
    assert max(b - a for a, b in pairwise(speeds)) == pytest.approx(0.05)


def test_the_cable_never_winds_past_its_limit_and_headings_stay_true():
    base = Spy()
    robot = armed(base, net_rotation_deg=360)
    for _ in range(40):
        assert not robot.step(Move.LEFT_45).stuck
    assert max(np.abs(base.headings)) <= 360.001
    assert math.remainder(base.headings[-1] - 40 * 45, 360) == pytest.approx(0, abs=3)


def test_a_low_battery_stops_a_run_and_prevents_arming():
    base = Spy()
    robot = armed(base, battery_v=11.5)
    base.battery_v = 11.4
    robot.idle()
    with pytest.raises(RobotFault, match=r"11\.4 V"):
        robot.step(Move.FORWARD)
    with pytest.raises(RobotFault, match="Charge"):
        robot.arm()
    assert base.calls.count("enable") == 1
    assert base.calls[-1] == "disable"


def test_a_halt_ends_a_move_at_the_next_tick_and_arming_starts_from_rest():
    base = Spy()
    robot = armed(base, Body(acceleration_m_per_s2=0.5))
    base.on_drive = lambda: base.setpoints[-1][0] > 0.12 and robot.halt()
    with pytest.raises(Halted):
        robot.step(Move.FORWARD)
    assert base.setpoints[-1][0] == pytest.approx(0.15)
    assert base.calls == ["enable", "disable"]
    base.on_drive = base.setpoints.clear
    robot.arm()
    base.on_drive = lambda: None
    robot.step(Move.FORWARD)
    assert base.setpoints[0][0] == pytest.approx(0.05)


def test_a_halt_between_moves_cuts_the_motors_at_once():
    base = Spy()
    armed(base).halt()
    assert base.calls == ["enable", "disable"]


def test_an_error_in_the_users_code_stops_the_motors_before_closing():
    base = Spy()
    with pytest.raises(ZeroDivisionError), armed(base):
        _ = 1 / 0
    assert base.calls == ["enable", "disable", "close"]


def test_an_unconfirmed_stop_is_reported_and_the_port_still_closed():
    base = Spy()

    def unconfirmed():
        raise RobotFault("the motors may be on")

    base.disable = unconfirmed
    with pytest.raises(ZeroDivisionError) as raised, armed(base):
        _ = 1 / 0
    assert raised.value.__notes__ == ["the motors may be on"]
    assert base.calls == ["enable", "close"]


def test_a_reading_waits_for_ranges_taken_after_the_move():
    base = Spy()
    robot = armed(base)
    base.sonar_age_s = 0.35
    base.setpoints.clear()
    robot.step(Move.LEFT_22)
    assert base.setpoints[-5:] == [(0, 0)] * 5  # One tick to come to rest, and four for the sweep.
    assert base.setpoints[-6] != (0, 0)


@pytest.mark.parametrize(
    ("fault", "words"),
    [({"sonar_age_s": math.inf}, "not reported"), ({"ranges_m": (math.nan,) * 8}, "impossible")],
)
def test_dead_or_senseless_sonars_are_a_fault(fault, words):
    base = Spy()
    robot = armed(base)
    vars(base).update(fault)
    with pytest.raises(RobotFault, match=words):
        robot.step(Move.FORWARD)
    assert base.calls[-1] == "disable"


def test_in_a_real_room_the_score_is_the_distance_driven_in_contact():
    base = Spy()
    robot = armed(base)
    for base.bumper in (False, True, True, True, False):
        robot.step(Move.FORWARD)
    path_m, net_m = robot.measures()
    assert path_m == pytest.approx(2 * 0.12)
    assert math.isnan(net_m)


def rolling_by_itself(speed_m_per_s, turn_rad_per_s):
    base = Spy()
    robot = PusherRobot(base, Body(), SimulatedClock())
    robot.arm()
    robot.reset()

    def roll():
        base.state = base.state.after(0.0, speed_m_per_s * 0.1, turn_rad_per_s * 0.1)

    base.on_drive = roll
    return robot, base


@pytest.mark.parametrize("speeds", [(0.05, 0.0), (-0.05, 0.0), (0.0, 0.2)])
def test_wheels_that_run_on_after_a_stop_are_a_fault(speeds):
    robot, base = rolling_by_itself(*speeds)
    with pytest.raises(RobotFault, match="still turn"):
        robot.step(Move.FORWARD)
    assert (robot.armed, base.calls[-1]) == (False, "disable")


def test_braked_wheels_that_creep_under_a_load_are_no_fault():
    robot, _ = rolling_by_itself(-0.004, 0.003)
    assert not robot.step(Move.FORWARD).stuck
