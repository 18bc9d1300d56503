"""Sonar flaws, alike in both simulators."""

import math
from contextlib import closing

import numpy as np
import pytest

from trundle.robot.kernel import native
from trundle.robot.pusher import Body
from trundle.sim.bullet.pusher.base import BulletBase
from trundle.sim.fast.pusher.base import PlanarBase
from trundle.sim.fast.pusher.model import planar_pusher
from trundle.sim.pusher.room import Room

both = pytest.mark.parametrize("kind", [PlanarBase, BulletBase])


def sweeps(kind, pose, count, **flaws):
    room = Room(boxes=0, length_m=4, width_m=4, **flaws)
    with closing(kind(Body(), room, np.random.default_rng(0))) as base:
        base.floor.pose[:] = pose
        if kind is BulletBase:
            base.arrange()
        return np.array([base.echoes().ranges_m for _ in range(count)])


@both
def test_noise_and_dropouts_have_their_stated_size(kind):
    exact = sweeps(kind, (0, 0, 0), 1)
    errors = sweeps(kind, (0, 0, 0), 500, sonar_noise_m=0.02, sonar_dropout_share=0.1) - exact
    heard = np.isfinite(errors)
    assert heard.mean() == pytest.approx(0.9, abs=0.02)
    assert (errors[heard].mean(), errors[heard].std()) == pytest.approx((0, 0.02), abs=0.001)


@both
@pytest.mark.parametrize(("glancing_deg", "heard"), [(15, True), (25, False)])
def test_a_wall_met_at_a_shallow_angle_gives_no_echo(kind, glancing_deg, heard):
    # Along the left wall, the 10 degree sonar's rays meet it at 20 and 10 degrees. The third is
    # parallel, and its echo from the far wall is over 3 m off.
    (ranges_m,) = sweeps(kind, (-1.7, 1.7, 0), 1, sonar_glancing_deg=glancing_deg)
    near_wall_m = (0.3 - 0.15 * math.sin(math.radians(10))) / math.sin(math.radians(20))
    assert ranges_m[3] == pytest.approx(near_wall_m if heard else 3.552, abs=0.01)
    assert ranges_m[1] < 0.2


def test_a_flawed_reading_can_be_read_again():
    model = native(planar_pusher(Body(), Room(sonar_noise_m=0.05), np.random.default_rng(0)))
    model.reset()
    assert model.step(1) == model.read() == model.read()
