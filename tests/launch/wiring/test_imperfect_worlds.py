"""Ranges in launch files, in checkpoints and behind emulators."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trundle.launch import Launch, run, train
from trundle.launch.config.config import configure
from trundle.launch.running import stage
from trundle.launch.running.arming.link import measure_delay_s
from trundle.launch.running.opened import opened
from trundle.robot import InputError
from trundle.robot.ranges import highest, lowest
from trundle.sim.pusher.room import AT, Room

pytestmark = pytest.mark.usefixtures("uncompiled")


def emulator(name, seed=0, **settings):
    return opened(configure(Launch(name, port="emulator", settings=settings)), seed)


@given(st.floats(0, 1), st.floats(0, 1))
def test_a_range_survives_its_launch_file(first, second):
    low, high = sorted((first, second))
    delay_s = Room(**Room(delay_s=[low, high]).as_table()).delay_s
    assert (lowest(delay_s), highest(delay_s)) == (low, high)


@pytest.mark.parametrize(
    ("value", "remedy"),
    [
        ("[0.04, 0.02]", "Write [0.02, 0.04]"),
        ("[0.02]", "a range of two"),
        ("[0, true]", "a range of two"),
        ("[0, 40]", "less than or equal to 1"),
        ("[0, nan]", "finite"),
        ("-0.01", "greater than or equal to 0"),
    ],
)
def test_a_bad_range_is_refused_with_its_remedy(trundle, value, remedy):
    done = trundle("train", "cartpole", "--set", f"world.delay_s={value}")
    assert done.returncode == 2
    assert "world.delay_s" in done.stderr
    assert remedy in done.stderr


@pytest.mark.parametrize("name", ["cartpole-arduino", "pusher-pioneer", "stumpy-arduino"])
def test_a_resumed_run_keeps_its_draws_and_the_commands_in_flight(name):
    settings = {"world.delay_s": [0.2, 0.4], "world.jitter_s": 0.05, "train.trial_steps": 25}
    launch = Launch(name, controller="random", settings=settings)
    whole = train(launch, steps=60, trials=0, out=None)
    resumed = train(launch, resume=train(launch, steps=37, trials=0).run_dir, steps=23, trials=0)
    np.testing.assert_equal(resumed.history, whole.history)


def test_an_emulator_is_one_robot_whatever_the_trial_and_the_seed():
    for seed in (0, 1):
        settings = {"world.motor_gain": [0.7, 1.1], "serial.emulator.world.wheel_slip": 0.2}
        with emulator("pusher-arduino", seed, **settings) as connection:
            connection.robot.reset()
            drawn = connection.scene.draws.drawn
            assert drawn[[AT.motor_gain, AT.wheel_slip]] == pytest.approx([0.9, 0.2])


@pytest.mark.parametrize("name", ["cartpole-arduino", "stumpy-arduino", "pusher-create2"])
@pytest.mark.parametrize("delay_s", [0.04, 0.075])
def test_an_emulators_own_delay_is_not_counted_twice(name, delay_s):
    with emulator(name, **{"world.delay_s": delay_s, "world.jitter_s": 0}) as connection:
        assert measure_delay_s(connection) == pytest.approx(delay_s, abs=0.011)


def test_a_bad_key_of_the_emulated_robot_is_named():
    with (
        pytest.raises(InputError, match=r"serial\.emulator\.robot\.cart_mass_kg"),
        emulator("cartpole-arduino", **{"serial.emulator.robot.cart_mass_kg": -1}),
    ):
        pass


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize("name", ["pusher-arduino", "stumpy-arduino", "cartpole-arduino"])
def test_a_run_behind_an_emulator_draws_each_trials_flaws(name, monkeypatch):
    connections, drawn = [], []
    connect = stage.connect
    monkeypatch.setattr(
        stage, "connect", lambda *a, **k: connections.append(connect(*a, **k)) or connections[-1]
    )

    class Witness:
        def __init__(self, problem, rng):
            pass

        def act(self, observation, explore):
            scene, emulator = connections[-1].scene, connections[-1].emulator
            if emulator:
                draws = scene.draws if name.startswith("pusher") else scene.flaws.draws
                drawn.append((*draws.drawn[draws.lows == 0.81], emulator.faults.delay_s))
            return 0

        learn = end_trial = lambda *args: None

    ranges = {"world.motor_gain": [0.81, 1], "world.delay_s": [0.04, 0.05], "train.trial_steps": 1}
    run(Launch(name, port="emulator", controller=Witness, settings=ranges), trials=3, out=None)
    gains, delays_s = zip(*drawn, strict=True)
    assert len(set(gains)) == len(set(delays_s)) == 3
    assert all(0.81 <= gain <= 1 for gain in gains)
    assert all(0 < delay_s < 0.05 / 2 for delay_s in delays_s)
