"""The pusher's flaws in the fast model and in PyBullet, against geometry and each other."""

import math
from contextlib import ExitStack, closing

import numpy as np
import pytest

from trundle.launch.rigs.pusher.rig import PusherRig
from trundle.robot import SimulatedClock
from trundle.robot.pusher import Body, Move
from trundle.sim.pusher.geometry import rectangle
from trundle.sim.pusher.room import AT, Room

pytestmark = pytest.mark.usefixtures("uncompiled")
everywhere = pytest.mark.parametrize("where", ["fast", "planar device", "bullet"])
HASTY = {"response_s": 0.1}  # Steered as if there were no delay.


class Stage:
    """A robot whose every trial starts at the origin, facing along x, behind any box."""

    def __init__(self, cleanup, where, body=None, **flaws):
        rig = PusherRig(Body(**body or {}), Room(**{"boxes": 0} | flaws))
        rng = np.random.default_rng(0)
        if where == "fast":
            self.robot = self.scene = rig.model(rng)
        else:
            scene = rig.bullet(rng, False) if where == "bullet" else rig.stand_in(rng, 0.1)
            self.scene = cleanup.enter_context(closing(scene))
            self.robot = rig.robot(scene, SimulatedClock(), scene, None)
            self.robot.arm()
        self.pose = self.scene.floor.pose
        self.begin()

    def begin(self):
        self.robot.reset()
        self.pose[:] = 0
        self.scene.floor.rects[: self.scene.floor.boxes] = rectangle(0.376, 0, 0, 0.45, 0.45)
        getattr(self.scene, "arrange", tuple)()

    def step(self, move):
        return self.robot.step(int(move))


@pytest.fixture
def stage():
    with ExitStack() as cleanup:
        yield lambda *args, **flaws: Stage(cleanup, *args, **flaws)


@everywhere
@pytest.mark.parametrize("delay_s", [0.03, 0.1])
def test_a_delay_makes_a_move_overshoot_by_what_is_driven_meanwhile(stage, where, delay_s):
    # A long move, so that it is at full speed as the goal comes near.
    late = stage(where, {"step_m": 0.48} | HASTY, delay_s=delay_s)
    reading = late.step(Move.FORWARD)
    assert late.pose[0] == pytest.approx(reading.travel_m, abs=0.002)
    # It stops within 24 mm of the goal by its encoders, which are so far behind.
    assert -0.025 < late.pose[0] - 0.48 - 0.24 * delay_s < 0.003
    late.begin()
    late.step(Move.LEFT_45)
    assert 45 + 0.5 * 120 * delay_s < math.degrees(late.pose[2]) < 45 + 1.3 * 120 * delay_s


@everywhere
def test_slower_steering_cures_the_overshoot(stage, where):
    late = stage(where, {"response_s": 0.4}, delay_s=0.1)
    late.step(Move.LEFT_45)
    assert math.degrees(late.pose[2]) == pytest.approx(45, abs=1.5)


@everywhere
def test_by_default_the_steering_waits_for_a_long_delay(stage, where):
    late = stage(where, delay_s=0.4)
    assert not late.step(Move.FORWARD).stuck
    assert late.pose[0] == pytest.approx(0.12, rel=0.2)


@everywhere
def test_without_encoders_a_long_delay_gives_ranges_from_before_the_end(stage, where):
    late = stage(where, {"encoders": False, "sonars": [{"angle_deg": 0}]} | HASTY, delay_s=0.25)
    # It waits 0.1 s after a move, so 0.15 s of driving is still to come.
    assert late.step(Move.FORWARD).ranges_m[3] == pytest.approx(1.85 - 0.24 * 0.35, abs=0.008)
    late.step(Move.LEFT_22)
    assert late.pose[0] == pytest.approx(0.12, abs=0.008)


@everywhere
def test_slip_shortens_moves_and_the_encoders_do_not_know(stage, where):
    slipping = stage(where, wheel_slip=0.25)
    counted = slipping.step(Move.FORWARD).travel_m, slipping.step(Move.RIGHT_45).turn_rad
    assert counted == pytest.approx((0.12, -math.pi / 4), rel=0.05)
    assert slipping.pose[[0, 2]] == pytest.approx(0.75 * np.array(counted), rel=0.03)


@everywhere
@pytest.mark.parametrize(("encoders", "made_m"), [(False, 0.7 * 0.2 * 0.5), (True, 0.116)])
def test_only_encoders_make_up_for_a_weak_motor(stage, where, encoders, made_m):
    weak = stage(where, {"encoders": encoders}, motor_gain=0.7, dead_band_m_per_s=0.04)
    weak.step(Move.FORWARD)
    assert weak.pose[0] == pytest.approx(made_m, abs=0.003)


@everywhere
def test_coarse_encoders_count_in_steps(stage, where):
    coarse = stage(where, encoder_step_m=0.05)
    assert coarse.step(Move.FORWARD).travel_m == pytest.approx(0.15)
    assert 0.125 <= coarse.pose[0] < 0.175


@everywhere
def test_a_sonar_is_blind_up_close_and_off_by_its_offset(stage, where):
    body = {"sonars": [{"angle_deg": 0}]}
    blind = stage(where, body, length_m=1.1, sonar_blind_m=0.2, sonar_offset_m=-0.1)
    assert blind.step(Move.FORWARD).ranges_m[3] == pytest.approx(0.28 - 0.1, abs=0.007)
    assert blind.step(Move.FORWARD).ranges_m[3] == math.inf


@pytest.mark.parametrize("where", ["fast", "bullet"])
def test_each_trial_has_the_box_that_it_drew(stage, where):
    ranges = {"box_mass_kg": [1, 7], "floor_friction": [0.3, 0.7], "contact_friction": [0.1, 0.6]}
    varied, outcomes = stage(where, {"mass_kg": [3, 12]}, boxes=1, **ranges), []
    for _ in range(16):
        varied.begin()
        drawn = varied.scene.draws.drawn
        load = drawn[AT.box_mass_kg] * drawn[AT.floor_friction] * 9.81 / 25
        if not 0.8 < load < 1.05:
            outcomes.append(varied.step(Move.FORWARD).stuck)
            assert outcomes[-1] == (load > 1)
    assert 3 <= sum(outcomes) <= len(outcomes) - 3


def test_the_fast_model_moves_as_the_robot_steers_the_same_physics(stage):
    flaws = {"delay_s": 0.33, "motor_gain": 1.2, "dead_band_m_per_s": 0.02, "wheel_slip": 0.1}
    fast, device = (stage(where, boxes=1, **flaws) for where in ("fast", "planar device"))
    for move in np.random.default_rng(0).choice(5, 25, p=[0.6, 0.1, 0.1, 0.1, 0.1]):
        assert np.hstack(fast.step(move)) == pytest.approx(np.hstack(device.step(move)), abs=1e-6)
    assert fast.scene.floor.rects == pytest.approx(device.scene.floor.rects, abs=1e-6)
