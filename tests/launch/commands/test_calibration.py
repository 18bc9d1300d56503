"""Calibration finds an emulator's hidden parameters, and refuses what it cannot use."""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import linregress, t

from trundle.launch import Launch, calibrate, read_log
from trundle.launch.commands.calibration.fitting import Unknown, fit
from trundle.launch.commands.calibration.record import Record
from trundle.launch.commands.calibration.result import verdict_on
from trundle.launch.commands.calibration.series import Series
from trundle.launch.config import tables
from trundle.launch.config.config import configure
from trundle.launch.storage.log_reader import read_header
from trundle.launch.storage.step_log import StepLog

CART = {
    "robot.pole_half_length_m": 0.4,
    "robot.pole_mass_kg": 0.1,
    "world.motor_gain": 0.7,
    "world.delay_s": 0.065,
}
PIONEER = {"world.wheel_slip": 0.25, "world.sonar_blind_m": 0.3, "world.delay_s": 0.2}


def emulated(name, truth, **settings):
    hidden = {f"serial.emulator.{key}": value for key, value in truth.items()}
    return Launch(name, port="emulator", settings=hidden | settings)


@pytest.fixture(scope="module")
def cart(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cart")
    launch = emulated("cartpole-arduino", CART, limits={"run_time_s": 12})
    return calibrate(launch, out=folder, to=folder / "mine.toml")


@pytest.fixture(scope="module")
def pioneer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pioneer")
    return calibrate(emulated("pusher-pioneer", PIONEER), out=folder, to=folder / "mine.toml")


def doctored(calibration, change, steps=None):
    """Copy a routine's log, with `change(reading, step)` laid over each reading."""
    source, path = calibration.run_dir / "steps.mcap", Path("doctored.mcap")
    rig = configure(Launch(calibration.run_dir / "launch.toml")).rig
    log = StepLog(path, print, rig, read_header(source))
    for topic, message in list(read_log(source))[:steps]:
        if reading := message.get("reading"):
            reading |= change(reading, message["step"])
        log.add(topic, message)
    log.close()
    return path


def test_the_cart_poles_hidden_parameters_are_found(cart):
    for key, true in CART.items():
        estimate = cart.estimates[key]
        assert estimate.verdict == "determined"
        assert estimate.value == pytest.approx(true, rel=0.1)
    assert all(shares.old < 0.99 < shares.new for shares in cart.held_out.values())
    assert cart.plot.read_bytes().startswith(b"\x89PNG")


def test_the_routine_keeps_to_the_run_time_and_to_the_middle_of_the_rail(cart):
    log = read_log(cart.run_dir / "steps.mcap")
    positions_m = [message["reading"]["position_m"] for topic, message in log if topic == "step"]
    assert 11.5 < 0.02 * len(positions_m) <= 12
    assert 0.1 < np.ptp(positions_m) < 0.4


def test_the_new_file_has_margins_as_ranges_and_keeps_what_is_not_determined(cart):
    old, new = tables.read(tables.find("cartpole-arduino")), tables.read(cart.launch_file)
    _, _, _, gain, margin, _ = cart.estimates["world.motor_gain"]
    assert new["world"]["motor_gain"] == pytest.approx([gain - margin, gain + margin], abs=1e-3)
    assert cart.estimates["robot.cart_mass_kg"].verdict == "not determined"
    assert new["robot"]["cart_mass_kg"] == old["robot"]["cart_mass_kg"]
    assert new["task"] == old["task"]
    # Its emulator is still the robot that was measured, and does not follow the fit.
    built = new["serial"]["emulator"]["world"]
    assert (built["motor_gain"], built["cart_friction_n"]) == (0.7, old["world"]["cart_friction_n"])


def test_a_pushers_hidden_parameters_are_found_from_its_sonars(pioneer):
    for key, true in PIONEER.items():
        assert pioneer.estimates[key].value == pytest.approx(true, rel=0.15)
    assert pioneer.estimates["world.floor_friction"].verdict == "not determined"


def test_a_pusher_with_a_long_delay_is_steered_more_slowly(pioneer):
    response_s = configure(Launch(pioneer.launch_file)).rig.body.response_s
    assert 2 * PIONEER["world.delay_s"] <= response_s < 3 * PIONEER["world.delay_s"]


def test_a_log_alone_gives_the_same_fit_and_no_file_is_overwritten(pioneer, trundle):
    mine = Path(shutil.copy(tables.find("pusher-pioneer"), "mine.toml"))  # It knows no truth.
    taken = Path("mine-calibrated.toml")
    taken.write_text("# Edited by hand.")
    done = trundle("calibrate", mine, "--log", pioneer.run_dir, "--json")
    assert done.returncode == 0, done.stderr
    summary = json.loads(done.stdout)
    assert summary["values"] == json.loads(json.dumps(pioneer.summary()))["values"]
    assert summary["launch_file"] == "mine-calibrated-2.toml"
    assert tomllib.loads(Path(summary["launch_file"]).read_text())["rig"] == "pusher"
    assert taken.read_text() == "# Edited by hand."
    assert mine.read_bytes() == tables.find("pusher-pioneer").read_bytes()


def test_a_fit_that_fails_on_the_held_out_steps_writes_no_launch_file(cart, trundle):
    def belt_slips(reading, step):
        return {"position_m": reading["position_m"] / 3} if step > 440 else {}

    done = trundle("calibrate", "cartpole-arduino", "--log", doctored(cart, belt_slips))
    assert done.returncode == 2
    assert "does not explain the held-out steps" in done.stderr
    assert not list(Path().glob("*.toml"))
    assert list(Path().glob("runs/*/fit.png"))


@pytest.mark.parametrize(
    ("launch", "change", "steps", "reason"),
    [
        ("cartpole-arduino", {}, 100, "too short"),
        ("cartpole-arduino", {"position_m": 0.1}, None, "no motion"),
        ("cartpole-arduino", {"angle_rad": "up"}, None, "does not hold the readings"),
        ("stumpy-arduino", {}, None, "a log of the rig cartpole"),
        ("cartpole", {}, None, "robot.force_n = 2.5"),
    ],
)
def test_a_useless_log_is_refused_with_the_reason(cart, trundle, launch, change, steps, reason):
    done = trundle("calibrate", launch, "--log", doctored(cart, lambda *_: change, steps))
    assert (done.returncode, reason in done.stderr) == (2, True), done.stderr
    assert not list(Path().glob("*.toml")) + list(Path().glob("runs/*"))


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"stuck": True}, "no motion"), ({"ranges_m": [None] * 8}, "flat surface")],
)
def test_a_pusher_that_is_stuck_or_blind_is_refused(pioneer, trundle, change, reason):
    done = trundle("calibrate", "pusher-pioneer", "--log", doctored(pioneer, lambda *_: change))
    assert (done.returncode, reason in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("pusher-kit", "needs a robot or its log"),
        ("pusher-kit --port emulator --log .", "Drop one"),
        ("pusher-kit --log .", "holds no steps.mcap"),
        ("pusher-kit --log taken.toml", "not a step log"),
        ("pusher-kit --log absent", "cannot read"),
        ("pusher-kit --port emulator --to taken.toml", "never overwritten"),
        ("pusher-kit --port emulator --to absent/new.toml", "cannot write"),
        ("backgammon --log .", "no robot to calibrate"),
    ],
)
def test_bad_arguments_are_refused_before_anything_moves(trundle, arguments, reason):
    Path("taken.toml").write_text("# Somebody's launch file.")
    done = trundle("calibrate", *arguments.split())
    assert (done.returncode, reason in done.stderr) == (2, True), done.stderr
    assert not list(Path().glob("runs/*"))


@pytest.mark.usefixtures("uncompiled")
def test_a_real_robot_does_not_move_unconfirmed(trundle_serve, trundle):
    served = trundle_serve("stumpy-arduino")
    done = trundle("calibrate", "stumpy-arduino", "--port", served.path)
    assert (done.returncode, "not confirmed" in done.stderr) == (2, True), done.stderr
    assert served.emulator.motors_switched_s == -np.inf


def test_a_cart_with_a_reversed_motor_is_stopped(trundle):
    reversed_motor = "--set=serial.emulator.motor_sign=-1"
    done = trundle("calibrate", "cartpole-arduino", "--port", "emulator", reversed_motor)
    assert (done.returncode, "running away" in done.stderr) == (3, True), done.stderr


def fitted_line(y, stretches, slope_of, *keys):
    unknowns = [Unknown(key, 1, -100, 100, 20, least_margin_share=0) for key in keys]

    def compare(values):
        return [Series("y", y, slope_of(values), stretches, 1e-6, is_motion=False)]

    return unknowns, fit(unknowns, compare)


def test_a_margin_agrees_with_linear_regression():
    x = np.linspace(-1, 1, 400)
    y = 3 * x + np.random.default_rng(0).normal(0, 0.5, len(x))
    _, fitted = fitted_line(y, np.arange(len(x)), lambda values: values["a"] * x, "a")
    line = linregress(x, y)
    assert fitted["a"].value == pytest.approx(line.slope, rel=1e-3)
    assert fitted["a"].margin == pytest.approx(t.ppf(0.975, len(x) - 2) * line.stderr, rel=0.1)


def test_repeating_each_point_within_its_stretch_does_not_narrow_the_margin():
    y = np.random.default_rng(0).normal(5, 1, 30)
    margins = [
        fitted_line(y.repeat(n), np.arange(30).repeat(n), lambda v: v["a"], "a")[1]["a"].margin
        for n in (1, 50)
    ]
    assert margins[1] == pytest.approx(margins[0], rel=0.05)


def test_two_factors_of_one_product_are_not_determined():
    x = np.linspace(-1, 1, 100)
    y = 3 * x + np.random.default_rng(0).normal(0, 0.01, len(x))
    unknowns, fitted = fitted_line(y, np.arange(100), lambda v: v["a"] * v["b"] * x, "a", "b")
    assert fitted["a"].value * fitted["b"].value == pytest.approx(3, rel=0.01)
    assert {verdict_on(each, fitted[each.key]) for each in unknowns} == {"not determined"}


def test_restarts_find_the_deeper_of_two_valleys():
    x = np.linspace(0, 10, 100)

    def compare(values):
        return [Series("wave", np.sin(3 * x), np.sin(values["rate"] * x), np.arange(100), 0.5)]

    unknowns = [Unknown("rate", 2.2, 0, 10, 2)]
    assert fit(unknowns, compare)["rate"].value != pytest.approx(3, rel=0.1)
    assert fit(unknowns, compare, restarts=8)["rate"].value == pytest.approx(3, rel=0.01)


@given(st.lists(st.integers(1, 30), min_size=1, max_size=8))
def test_each_step_is_either_fitted_or_held_out(lengths):
    record = Record([[(trial, n) for n in range(length)] for trial, length in enumerate(lengths)])
    early, late = record.split(0.25)
    assert [*early.moves(), *late.moves()] == list(record.moves())
    assert abs(late.steps - record.steps / 4) <= 0.5
