"""Stumpy's flaws in the fast model and in PyBullet, against its geometry and each other."""

from contextlib import ExitStack, closing

import numpy as np
import pytest

from trundle.launch.rigs.stumpy.rig import StumpyRig
from trundle.robot import SimulatedClock
from trundle.robot.stumpy import Body, Move
from trundle.sim.stumpy.ground import Ground

both = pytest.mark.parametrize("where", ["fast", "bullet"])
TO_THE_START = [Move.RAISE] * 4 + [Move.EXTEND] * 4 + [Move.LOWER] * 4
PULL = [Move.RETRACT] * 4


def pull(where, body=None, moves=PULL, **flaws):
    """Return what the encoder counted in each move, and how far the body went."""
    rig, rng = StumpyRig(Body(**body or {}), Ground(**flaws)), np.random.default_rng(0)
    with ExitStack() as cleanup:
        if where == "fast":
            robot = rig.model(rng)
        else:
            scene = rig.bullet(rng, False) if where == "bullet" else rig.stand_in(rng, 0.02)
            robot = rig.robot(cleanup.enter_context(closing(scene)), SimulatedClock(), scene, None)
            robot.arm()
        robot.reset()
        for move in TO_THE_START + [Move.LOWER] * 4:  # The last ones only wait.
            robot.step(int(move))
        start_m = robot.measures()[0]
        counts_m = np.array([robot.step(int(move)).travel_m for move in moves])
        return counts_m, robot.measures()[0] - start_m


@both
def test_a_delay_credits_travel_to_the_next_move(where):
    moves = [Move.RETRACT, Move.LOWER, Move.LOWER, Move.LOWER]
    prompt_m, _ = pull(where, moves=moves)
    late_m, _ = pull(where, moves=moves, delay_s=0.21)
    assert late_m.sum() == pytest.approx(prompt_m.sum(), rel=0.1)
    # The ramp takes 0.2 s, and the reading comes 0.1 s after it.
    assert late_m[0] / late_m.sum() == pytest.approx(0.09 / 0.2, abs=0.12)


@both
def test_gain_scales_the_joints_about_their_middles(where):
    halved = {"shoulder_deg": [-9, 3, 15, 27, 39], "elbow_deg": [-114, -102, -90, -78, -66]}
    assert pull(where, motor_gain=0.8)[1] == pytest.approx(pull("fast", halved)[1], rel=0.06)


@both
def test_a_servo_stops_short_by_its_dead_band(where):
    short = {"shoulder_deg": [-11, 0, 15, 30, 45], "elbow_deg": [-116, -105, -90, -75, -64]}
    assert pull(where, dead_band_deg=4)[1] == pytest.approx(pull("fast", short)[1], rel=0.06)


@both
def test_a_slipping_coarse_encoder_misses_its_share(where):
    exact_m, _ = pull(where)
    counts_m, _ = pull(where, wheel_slip=0.3, encoder_step_m=0.002)
    assert counts_m.sum() == pytest.approx(0.7 * exact_m.sum(), abs=0.003)
    assert counts_m / 0.002 == pytest.approx((counts_m / 0.002).round())


def test_encoder_noise_enters_both_ends_of_a_move():
    counts_m, made_m = pull("fast", moves=[Move.LOWER] * 300, encoder_noise_m=0.001)
    assert (counts_m.std(), made_m) == pytest.approx((0.001 * 2**0.5, 0), abs=1.5e-4)


@pytest.mark.parametrize(
    "flaws", [{"tip_friction": 0}, {"tip_friction": 0.5}, {"wheel_friction": 0}]
)
def test_friction_tells_in_fast_as_it_does_in_bullet(flaws):
    (fast_m, fast_made_m), (bullet_m, made_m) = (pull(w, **flaws) for w in ("fast", "bullet"))
    assert (fast_m.sum(), fast_made_m) == pytest.approx((bullet_m.sum(), made_m), abs=0.012)


def test_the_fast_model_moves_as_the_robot_drives_the_same_physics():
    flaws = {"delay_s": 0.03, "motor_gain": 1.1, "dead_band_deg": 2, "wheel_slip": 0.1}
    assert pull("fast", **flaws)[0] == pytest.approx(pull("device", **flaws)[0], abs=5e-4)
