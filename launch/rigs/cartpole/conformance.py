"""What every cart-pole does."""

import math

from trundle.launch.testing.bench import Bench
from trundle.launch.testing.conformance.scope import with_physics
from trundle.robot.cartpole import Push

PUSHES = 4  # Enough to outlast a link's delay.


@with_physics
def test_a_trial_starts_centred_and_upright(trundle_bench: Bench) -> None:
    trundle_bench.robot.arm()
    reading = trundle_bench.robot.reset()
    assert abs(reading.position_m) < 0.2
    assert abs(reading.angle_rad) < math.radians(6)


@with_physics
def test_a_push_speeds_the_cart_its_way_and_tips_the_pole_the_other(trundle_bench: Bench) -> None:
    robot = trundle_bench.robot
    robot.arm()
    for push, sign in ((Push.RIGHT, 1), (Push.LEFT, -1)):
        before = robot.reset()
        after = [robot.step(push) for _ in range(PUSHES)][-1]
        assert sign * (after.velocity_m_per_s - before.velocity_m_per_s) > 0
        assert sign * (after.rate_rad_per_s - before.rate_rad_per_s) < 0
