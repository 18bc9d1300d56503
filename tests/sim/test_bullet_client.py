"""Getting, sharing and losing PyBullet."""

import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from trundle.robot.errors import InputError, RobotFault
from trundle.robot.pusher import Body
from trundle.sim.bullet import available
from trundle.sim.bullet.pusher.base import BulletBase
from trundle.sim.pusher.room import Room

needs_pybullet = pytest.mark.skipif(not available(), reason="PyBullet is not installed")


def opened(**options):
    return closing(BulletBase(Body(), Room(boxes=0), np.random.default_rng(0), **options))


def test_without_pybullet_the_error_says_how_to_add_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pybullet", None)
    assert not available()
    with pytest.raises(InputError, match=r".\[bullet\].*conda-forge"):
        opened()


@needs_pybullet
def test_pybullet_is_imported_only_when_used_and_prints_nothing():
    script = """
import sys
import numpy as np
from trundle.robot.pusher import Body
from trundle.sim.bullet.pusher.base import BulletBase
from trundle.sim.bullet import available
from trundle.sim.pusher.room import Room

print(available(), "pybullet" in sys.modules)
base = BulletBase(Body(), Room(), np.random.default_rng(0))
base.drive(0.1, 0)
base.echoes()
base.close()
print("out")
print("err", file=sys.stderr)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("True False\nout\n", "err\n")


@needs_pybullet
@pytest.mark.skipif(sys.platform != "linux", reason="only X11 can lack a display")
def test_a_window_is_refused_without_a_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(InputError, match="no display"):
        opened(gui=True)


@needs_pybullet
@pytest.mark.parametrize("closed", [0, 1])
def test_closing_one_simulation_leaves_another_running(closed):
    with opened() as first, opened() as second:
        bases = [first, second]
        bases.pop(closed).close()
        bases[0].drive(0.1, 0)
        assert bases[0].odometry().moving


@needs_pybullet
def test_a_closed_simulation_cannot_reach_the_one_that_takes_its_number():
    with opened() as old:
        pass
    with opened() as new:
        with pytest.raises(RobotFault):
            old.drive(0.1, 0)
        old.close()
        assert new.odometry().travel_m == 0


@needs_pybullet
@pytest.mark.parametrize("method", ["odometry", "echoes", "lay_out", "track"])
def test_a_lost_simulation_is_a_robot_fault(method):
    with opened() as base:
        base.client.disconnect()
        with pytest.raises(RobotFault, match="window"):
            getattr(base, method)()


@needs_pybullet
def test_a_wrong_call_is_not_mistaken_for_a_lost_simulation():
    with opened() as base:
        with pytest.raises(sys.modules["pybullet"].error):
            base.client.getBasePositionAndOrientation(99)
        base.drive(0, 0)
