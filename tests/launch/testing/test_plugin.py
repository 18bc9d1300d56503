"""The pytest plugin, as it serves us and as it serves a user's own pytest run."""

import subprocess
import sys
from pathlib import Path

import pytest

from trundle.robot import LinkLost, RobotFault
from trundle.robot.pusher import Move

pytestmark = pytest.mark.trundle("pusher-arduino")

USERS_TESTS = """
import pytest
from trundle.drivers.transport import open_port
from trundle.robot import InputError

pytestmark = pytest.mark.trundle("stumpy-arduino")

def test_anywhere(trundle_robot):
    trundle_robot.arm()  # And it is left so.
    assert trundle_robot.armed

def test_a_fault(trundle_faults):
    trundle_faults.reboot()

def test_simulated_time(trundle_clock, trundle_bench):
    assert "planar physics" in trundle_bench.where
"""
HOLDS_THE_PORT = """
def test_the_port_is_held(trundle_robot, request):
    with pytest.raises(InputError, match="busy"):
        open_port(request.config.getoption("trundle_port"))
"""


def users_pytest(tests, *options, before=""):
    """Run pytest as a user would, with no other plugin to slow it."""
    Path("test_users.py").write_text(tests)
    Path("pytest.ini").touch()
    others = ["-p", "no:xdist", "-p", "no:hypothesispytest", "-p", "no:cacheprovider"]
    code = f"import sys, pytest; {before}\nsys.exit(pytest.main())"
    command = [sys.executable, "-c", code, "-q", "-rs", *others, *options]
    return subprocess.run(command, capture_output=True, text=True).stdout


def test_an_unrelated_run_imports_nothing_heavy():
    unrelated = (
        "import sys\n"
        "def test_it():\n"
        "    assert 'trundle.launch.testing.plugin' in sys.modules\n"
        "    assert not {'numpy', 'numba', 'pydantic', 'pybullet', 'serial'} & set(sys.modules)\n"
    )
    assert "1 passed" in users_pytest(unrelated)


def test_a_users_tests_run_on_the_emulator_without_pybullet():
    assert "3 passed" in users_pytest(USERS_TESTS, before="sys.modules['pybullet'] = None")


def test_the_same_tests_run_on_a_port_and_leave_the_motors_off(trundle_serve):
    served = trundle_serve("stumpy-arduino")
    switched_s = served.emulator.motors_switched_s
    options = ("--trundle-port", served.path, "--trundle-allow-motion")
    report = users_pytest(USERS_TESTS + HOLDS_THE_PORT, *options)
    assert "2 passed, 2 skipped" in report
    assert report.count("needs the emulator") == 2
    assert served.emulator.motors_switched_s > switched_s
    assert not served.emulator.motors_enabled


def test_a_port_is_not_opened_without_the_flag_that_allows_motion(request, monkeypatch):
    monkeypatch.setattr(request.config.option, "trundle_port", "no-such-port")
    with pytest.raises(pytest.skip.Exception, match="--trundle-allow-motion"):
        request.getfixturevalue("trundle_open")("pusher-arduino")


@pytest.mark.trundle("pusher", settings={"mock.cues": [{"gates": "N......."}]})
def test_the_mock_follows_the_markers_script_on_the_simulated_clock(trundle_mock, trundle_clock):
    trundle_mock.arm()
    assert trundle_mock.step(Move.FORWARD).near[0]
    assert trundle_mock.moves == [Move.FORWARD]
    assert trundle_clock.now_s() >= 0.12 / 0.24


@pytest.mark.trundle("pusher", {"robot.speed_m_per_s": 0.1})
def test_the_marker_takes_settings_by_position(trundle_bench):
    assert trundle_bench.body.speed_m_per_s == 0.1


@pytest.mark.trundle(launch="stumpy")
def test_the_marker_takes_its_launch_by_keyword(trundle_launch):
    assert trundle_launch == "stumpy"


@pytest.mark.trundle("pusher", setings={})
def test_the_marker_refuses_an_unknown_keyword(request):
    with pytest.raises(pytest.fail.Exception, match="'setings'"):
        request.getfixturevalue("trundle_bench")


def test_a_delay_shows_in_the_round_trip_until_it_is_cleared(trundle_robot, trundle_faults):
    def round_trip_s():
        trundle_robot.arm()
        trundle_robot.step(Move.LEFT_22)
        return trundle_robot.health()["round_trip_s"]

    plain_s = round_trip_s()
    trundle_faults.delay(0.01)
    assert round_trip_s() == pytest.approx(plain_s + 0.02, abs=0.011)
    trundle_faults.clear()
    assert round_trip_s() == pytest.approx(plain_s, abs=0.005)


def test_an_unplugged_robot_lives_on_and_stops_by_itself(trundle_bench, trundle_faults):
    trundle_bench.robot.arm()
    trundle_bench.robot.drive(0.2, 0)
    trundle_faults.unplug()
    with pytest.raises(LinkLost):
        trundle_bench.robot.drive(0.2, 0)
    trundle_bench.wait(0.2)
    assert not trundle_bench.emulator.motors_enabled


@pytest.mark.trundle("cartpole-arduino")
def test_a_stalled_cart_cannot_find_its_track(trundle_robot, trundle_faults):
    trundle_faults.stall()
    trundle_robot.arm()
    with pytest.raises(RobotFault, match="does not move"):
        trundle_robot.reset()


@pytest.mark.trundle("stumpy-arduino")
def test_stalled_servos_stay_where_they_are(trundle_bench, trundle_faults):
    before = trundle_bench.truth.sample().angles
    trundle_faults.stall()
    trundle_bench.robot.arm()
    for move in (0, 0, 2, 1):
        trundle_bench.robot.step(move)
    assert trundle_bench.truth.sample().angles == pytest.approx(before, abs=0.03)
