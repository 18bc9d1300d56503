"""The check before arming, against emulators."""

import shlex
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trundle.drivers.arduino.device import ArduinoDevice
from trundle.launch import Launch, Operator, train
from trundle.launch.config import tables
from trundle.launch.config.config import configure
from trundle.launch.config.toml_text import inline
from trundle.launch.loop.tally import Goal
from trundle.launch.running.arming import check, link
from trundle.launch.running.arming.comparison import Comparison
from trundle.launch.running.arming.confirmation import notice_of
from trundle.launch.running.job import Job
from trundle.launch.running.opened import opened
from trundle.launch.running.result import Estimate
from trundle.robot import RealClock, RobotFault

pytestmark = pytest.mark.usefixtures("uncompiled")

SHORT = ("--set", "train.trial_steps=200")
EMULATOR = ("--port", "emulator", "--steps", 20)
SLOW = ("--set", "serial.emulator.delay_s=0.035")  # Each way.


@pytest.fixture
def armings(monkeypatch):
    calls, enable = [], ArduinoDevice.enable
    monkeypatch.setattr(ArduinoDevice, "enable", lambda device: calls.append(enable(device)))
    return calls


def trained(file="cartpole-arduino", **settings):
    launch = Launch(file, settings={"train.trial_steps": 200, **settings})
    return train(launch, steps=1000, trials=0, report=False)


def measured(name, **settings):
    with opened(configure(Launch(name, port="emulator", settings=settings)), 0) as connection:
        delay_s = link.measure_delay_s(connection)
        assert not connection.emulator.motors_enabled
    return delay_s


@pytest.mark.parametrize("name", ["cartpole-arduino", "pusher-create2", "pusher-pioneer"])
def test_the_measurement_sees_a_delay_added_to_the_line(name):
    added_s = measured(name, **{"serial.emulator.delay_s": 0.03}) - measured(name)
    assert added_s == pytest.approx(0.06, abs=0.004 if "cartpole" in name else 0.02)


def test_the_measurement_is_the_worlds_delay():
    assert measured("cartpole-arduino", **{"world.delay_s": 0.08}) == pytest.approx(0.08, abs=0.004)


@pytest.mark.parametrize("way", ["run --policy", "train --from", "train --resume"])
def test_a_ruinous_delay_is_refused_before_anything_moves_or_is_written(trundle, armings, way):
    folder, (command, option) = trained(**{"world.delay_s": 0}).run_dir, way.split()
    done = trundle(command, "cartpole-arduino", option, folder, *EMULATOR, *SHORT, *SLOW)
    assert done.returncode == 2
    assert "200.00 ± 0.00 steps survived at" in done.stderr
    assert done.stderr.splitlines()[-1].split()[:3] == ["trundle", "train", "cartpole-arduino"]
    assert not armings
    assert list(Path("runs").iterdir()) == [folder]


def test_the_printed_command_trains_a_policy_that_arms(trundle, runs_of, armings, monkeypatch):
    file = Path("my robot's $HOME.toml")
    file.write_text(tables.find("cartpole-arduino").read_text())
    options = (*EMULATOR, *SHORT, *SLOW, "--set", "robot.pushes_in_flight=0")
    policy = trained(file, **{"world.delay_s": 0, "controller.angle_cost_per_rad2": 77}).policy
    refusal = trundle("run", file, "--policy", policy, *options, "--set", "world.start_spread=0.02")
    _, *words = shlex.split(refusal.stderr.splitlines()[-1])
    assert "world.start_spread=0.02" in words
    (retrained,) = runs_of(*words, "--steps", 1500, "--trials", 3)
    assert retrained["score"] == 200
    monkeypatch.delattr(check, "compare")  # This is the delay that it was trained for.
    assert trundle("run", file, "--policy", retrained["policy"], *options).returncode == 0
    assert armings


def test_a_delay_that_the_policy_bears_is_tried_and_passed(trundle, armings):
    policy = trained(**{"world.delay_s": 0.03}).policy
    done = trundle("run", "cartpole-arduino", "--policy", policy, *EMULATOR, *SHORT)
    assert (done.returncode, "It passes" in done.stderr, bool(armings)) == (0, True, True)


def test_a_policy_trained_on_a_link_records_that_links_delay():
    settings = {"serial.emulator.delay_s": 0.01}
    launch = Launch("cartpole-arduino", port="emulator", settings=settings)
    timing = train(launch, steps=2, trials=0, out=None).learned.timing
    assert timing[:2] == (measured("cartpole-arduino", **settings),) * 2


@pytest.mark.parametrize(
    ("trained", "measured", "refused"),
    [
        ((100, 0), (49, 0), True),
        ((100, 0), (50, 0), False),
        ((100, 5), (45, 5), True),
        ((100, 5), (55, 5), False),
        ((0, 0), (-1, 0), False),
    ],
)
def test_doubt_that_outlasts_the_trials_does_not_excuse_a_halving(trained, measured, refused):
    scores = Comparison(Estimate(*trained, "m"), Estimate(*measured, "m"))
    assert scores.more_than_halved == refused


def test_the_link_is_pinged_while_the_simulation_runs_even_after_a_timeout(monkeypatch):
    faults, answered = [RobotFault("no answer")], Event()

    def ping():
        if faults:
            raise faults.pop()
        answered.set()

    monkeypatch.setattr(link, "KEEP_ALIVE_PERIOD_S", 0.001)
    connection = SimpleNamespace(clock=RealClock(), device=SimpleNamespace(ping=ping))
    with link.kept_alive(connection):
        assert answered.wait(60)


@pytest.mark.parametrize(
    ("name", "said", "unsaid"),
    [
        ("pusher-pioneer", ["cable", "speed", "battery", "rotation", "run time"], []),
        ("stumpy-arduino", ["jumps", "speed", "run time"], ["cable", "battery", "rotation"]),
        ("cartpole-arduino", ["rail", "run time"], ["cable", "speed", "battery", "rotation"]),
    ],
)
def test_the_operator_is_told_only_what_holds_for_this_robot(name, said, unsaid):
    job = Job(configure(Launch(name, port="emulator")), 0, True, Goal(steps=5), Operator())
    notice = notice_of(job, "robot", steps_done=0)
    assert [word for word in said + unsaid if word in notice] == said


PRINTABLE = st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=8)
VALUES = st.recursive(
    st.booleans() | st.integers(-9, 9) | st.floats(-1e30, 1e30) | PRINTABLE,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("a."), inner),
    max_leaves=4,
)


@given(VALUES)
def test_any_setting_is_written_as_set_reads_it(value):
    assert tables.assignments([f"key={inline(value)}"]) == {"key": value}
