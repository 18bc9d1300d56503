import math
from pathlib import Path

import numpy as np
import pytest

from trundle.controllers.cartpole.task import TASK
from trundle.drivers.mock import CartCue, MockCartPole
from trundle.launch import Launch, load_policy, open_robot, run, train
from trundle.robot import InputError, NotArmedError, RobotFault, SimulatedClock, kernel
from trundle.robot.cartpole import Push


def trained(seeds, controller=None, file="cartpole", **settings):
    launch = Launch(file, controller=controller, settings=settings)
    return [train(launch, seed=seed, trials=10, out=None) for seed in range(50, 50 + seeds)]


def mean_trials(results):
    return np.mean([result.solved_at_trial or 1000 for result in results])


@pytest.mark.parametrize("backend", ["fast", "bullet", "mock"])
def test_the_life_cycle_is_the_same_on_every_backend(backend):
    with open_robot(Launch("cartpole", backend)) as robot:
        assert robot.reset().action == -1
        with pytest.raises(NotArmedError):
            robot.step(Push.LEFT)
        robot.arm()
        assert robot.step(Push.RIGHT) == robot.read()
        assert robot.read().action == Push.RIGHT
        with pytest.raises(InputError):
            robot.step(2)
        assert not robot.armed


@pytest.mark.parametrize("backend", ["fast", "bullet"])
def test_a_push_to_the_right_speeds_the_cart_rightward_and_tips_the_pole_left(backend):
    with open_robot(Launch("cartpole", backend)) as robot:
        robot.arm()
        before, after = robot.reset(), robot.step(Push.RIGHT)
    assert after.velocity_m_per_s - before.velocity_m_per_s == pytest.approx(0.16, abs=0.01)
    assert after.rate_rad_per_s - before.rate_rad_per_s == pytest.approx(-0.24, abs=0.03)


def test_the_mock_gives_its_script_and_records_forces_at_50_hz():
    clock = SimulatedClock()
    with MockCartPole([CartCue(angle_rad=0.1), CartCue(position_m=1)], clock=clock) as robot:
        robot.arm()
        assert robot.reset().angle_rad == 0.1
        assert robot.step(Push.LEFT).position_m == 1
        clock.sleep(0.05)
        robot.step(Push.RIGHT)
    assert (robot.forces_n, robot.motors_on) == ([-10, 10], False)
    assert clock.now_s() == pytest.approx(0.08)
    assert robot.health() == pytest.approx({"ticks": 2, "overruns": 1, "worst_lateness_s": 0.03})


def test_realtime_reports_its_ticks_and_lateness(runs_of):
    (result,) = runs_of("train", "cartpole", "--realtime", "--steps", 10, "--trials", 0)
    assert result["health"].keys() == {"ticks", "overruns", "worst_lateness_s"}
    assert result["health"]["ticks"] == 10


@pytest.mark.parametrize("pole_kg", [1.0, 0.1])
def test_boxes_needs_half_the_published_trials_and_its_policy_holds(pole_kg):
    results = trained(20, **{"robot.pole_mass_kg": pole_kg})
    assert mean_trials(results) <= 37
    assert np.mean([result.score for result in results]) >= 9500
    for result in results:
        steps = result.history["steps"]
        assert result.solved_at_trial == 1 + np.argmax(steps == 10_000)
        assert steps[-31] < steps[-30:].min() == 10_000


def test_a_boxes_policy_holds_in_bullet():
    policy = train("cartpole", trials=0).policy
    assert run(Launch("cartpole", "bullet"), policy=policy, trials=2).score >= 9000


def test_the_classic_launch_ends_at_its_first_success():
    for result in trained(3, file="cartpole-classic"):
        assert result.solved_at_trial == result.trials
        assert result.learned.arrays["life"].shape == (162, 2)


@pytest.mark.parametrize("pole_kg", [0.1, 0.4, 1.0])
def test_lqr_balances_within_four_trials(pole_kg):
    results = trained(10, "lqr", **{"robot.pole_mass_kg": pole_kg, "train.hold_trials": 1})
    assert mean_trials(results) <= 4
    assert min(result.score for result in results) == 10_000


def test_lqr_from_a_policy_learns_another_pole_and_needs_no_boxes():
    policy = trained(1, "lqr")[0].learned
    longer = Launch("cartpole-classic", settings={"robot.pole_half_length_m": 2})
    assert train(longer, start_from=policy, guard=False, trials=0, out=None).solved_at_trial <= 15


def test_a_trial_cut_short_does_not_lower_the_score():
    policy = trained(1, "lqr")[0].learned
    assert run("cartpole", policy=policy, steps=10_001, out=None).score == 10_000


def test_a_reading_too_large_to_fit_is_not_saved():
    cues = [{}, {"velocity_m_per_s": 1e200}, {"angle_rad": 1}]
    with pytest.raises(InputError, match="diverged"):
        train(Launch("cartpole", "mock", controller="lqr", settings={"mock.cues": cues}), steps=4)


def test_lqrs_model_is_the_linearised_physics():
    moments = trained(1, "lqr")[0].learned.arrays["moments"]
    model = np.linalg.solve(moments[:, :5], moments[:, 5:])
    spin_up_per_rad = 9.8 / (0.5 * (4 / 3 - 0.5))
    assert model[2, 3] == pytest.approx(0.02 * spin_up_per_rad, rel=0.05)


def test_the_genetic_baseline_improves_on_random_search_and_loses_to_boxes():
    once = {"train.hold_trials": 1}
    genetic = mean_trials(trained(20, "genetic", **once))
    assert 37 < genetic < mean_trials(trained(20, "genetic", **once, **{"controller.mutation": 1}))


@pytest.mark.parametrize("controller", ["q", "sweeping", "one-backup", "certainty-equivalent"])
def test_the_general_learners_work_on_the_boxes(controller):
    results = trained(3, controller, **{"train.trials": 200})
    assert np.mean([result.score for result in results]) > 200  # A random push lasts about 20.


@pytest.mark.parametrize("controller", ["boxes", "lqr", "genetic"])
def test_resuming_in_the_middle_of_a_trial_is_exact(controller):
    launch = Launch("cartpole", controller=controller)
    whole, half = train(launch, steps=606, trials=0), train(launch, steps=303, trials=0)
    resumed = train(launch, resume=half.run_dir, steps=303, trials=0)
    for name in ("policy.safetensors", "checkpoint.safetensors"):
        assert (resumed.run_dir / name).read_bytes() == (whole.run_dir / name).read_bytes()


@pytest.mark.parametrize("controller", ["boxes", "lqr"])
def test_the_python_loop_learns_what_the_fused_loop_does(controller, monkeypatch):
    launch = Launch("cartpole", controller=controller)
    fused = train(launch, steps=500, trials=0)
    monkeypatch.setattr(kernel, "compiles", lambda thing: False)
    assert train(launch, steps=500, trials=0).policy.read_bytes() == fused.policy.read_bytes()


def test_nan_from_a_sensor_is_a_fault_and_is_never_learned():
    cues = [{}, {"angle_rad": 0.01}, {"angle_rad": 0.02}, {"angle_rad": math.nan}]
    with pytest.raises(RobotFault, match="not a finite number"):
        train(Launch("cartpole", "mock", controller="lqr", settings={"mock.cues": cues}))
    (folder,) = Path("runs").iterdir()
    assert load_policy(folder).arrays["moments"][4, 4] == 2


def test_nan_from_the_model_is_a_fault():
    with open_robot("cartpole") as robot:
        robot.arm()
        robot.model.motion[3] = 1e200
        with pytest.raises(RobotFault, match="not a finite number"):
            robot.step(Push.LEFT)


MANY = list(range(40))


@pytest.mark.parametrize(
    ("launch", "saying"),
    [
        (Launch("cartpole", settings={"task.angle_edges_deg": [1, -1]}), "angle_edges_deg.*rise"),
        (Launch("cartpole", settings={"task.angle_edges_deg": [1, 1]}), "angle_edges_deg.*rise"),
        (Launch("cartpole", settings={"task.angle_edges_deg": [math.inf]}), "angle_edges.*finite"),
        (
            Launch("cartpole", settings={"task": dict.fromkeys(TASK.settings().axes(), MANY)}),
            "2,825,761 boxes",
        ),
        (Launch("cartpole", controller="hamming"), "is for pusher. Choose from: boxes, lqr"),
        (Launch("pusher", controller="lqr"), "is for cartpole. Choose from: additive"),
        (Launch("cartpole", port="emulator"), r"no \[serial\] section"),
    ],
)
def test_bad_input_is_refused_by_name(launch, saying):
    with pytest.raises(InputError, match=saying):
        train(launch)


def test_a_policy_is_refused_on_other_boxes_or_another_rig():
    policy = train("cartpole", steps=5, trials=0).policy
    for launch, saying in (("cartpole-classic", "task.angle_edges_deg"), ("pusher", "rig = ")):
        with pytest.raises(InputError, match=saying):
            run(launch, policy=policy)


def test_an_axis_may_have_no_edges():
    result = train(Launch("cartpole", settings={"task.position_edges_m": []}), steps=200, trials=0)
    assert result.learned.arrays["life"].shape == (24, 2)
