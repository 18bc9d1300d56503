"""Learners under `world.delay_s`, and what their policies carry."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trundle.controllers import Transition
from trundle.launch import Launch, load_policy, run, train
from trundle.launch.config.config import configure
from trundle.launch.storage.files import pack
from trundle.launch.wiring.agent import build_agent
from trundle.robot.cartpole import Body, Reading


def delayed(delay_s, controller=None, backend="fast", **more):
    more["world.delay_s"] = delay_s
    return Launch("cartpole", backend, controller=controller, settings=more)


def briefly(launch, **options):
    return train(launch, **{"steps": 150, "trials": 0, "out": None} | options)


@pytest.mark.parametrize(
    ("delay_s", "pushes"), [(0, 0), (0.001, 1), (0.04, 2), (0.03, 2), (0.14, 7), (1, 50)]
)
def test_a_push_that_is_partly_in_flight_counts(delay_s, pushes):
    assert Body().in_flight(delay_s) == pushes


@settings(max_examples=12)
@given(lag=st.integers(0, 3), seed=st.integers(0, 2**32))
def test_the_prediction_is_the_future_of_any_linear_system_with_an_unknown_lag(lag, seed):
    rng = np.random.default_rng(seed)
    a, b = 0.95 * np.linalg.qr(rng.normal(size=(4, 4)))[0], rng.normal(size=4)
    task, learner, _ = build_agent(configure(delayed(0.06, "q")), rng)
    for _ in range(2):
        state, queue = rng.normal(size=4), [0] * lag
        task.begin(reading := Reading(*state, -1))
        for action in rng.integers(2, size=30).tolist():
            before = task.observe(reading)
            queue.append(2 * action - 1)
            state = a @ state + b * queue.pop(0)
            task.judge(before, reading := Reading(*state, action))
            learner.learn(Transition(before, action, 0.0, task.observe(reading), False))
        learner.between_trials()
    for push in (*queue, 0, 0, 0)[:3]:
        state = a @ state + b * push
    assert learner.foreseen(task.observe(reading)).reading[:4] == pytest.approx(state, abs=1e-5)


@pytest.mark.parametrize("delay_s", [0.03, 0.04, 0.1, [0.02, 0.05]])
def test_boxes_holds_under_delay_with_no_more_boxes(delay_s):
    result = train(delayed(delay_s), trials=20, out=None)
    assert result.score > 8000
    assert result.learned.arrays["life"].shape == (72, 2)


def test_it_is_the_prediction_that_holds_the_pole_and_it_travels_in_the_policy():
    policy = load_policy(train(delayed(0.04), trials=0, report=False).policy)
    assert policy.timing == (0.04, 0.04, 2)
    assert run(delayed(0.1), policy=policy, trials=10, out=None).score < 1000
    policy.arrays["foresight"][:] = 0
    assert run(delayed(0.04), policy=policy, trials=10, out=None).score < 1000


@pytest.mark.usefixtures("uncompiled")
class TestUncompiled:
    def test_lqr_trained_in_fast_holds_in_bullet(self):
        policy = briefly(delayed(0.04, "lqr"), steps=300).learned
        assert run(delayed(0.04, backend="bullet"), policy=policy, steps=600, out=None).score == 600

    def test_gains_that_held_are_not_refitted_to_noise(self):
        noisy = delayed(0.04, "lqr", **{"train.trial_steps": 300, "world.angle_noise_deg": 0.05})
        first = briefly(noisy, steps=900)
        more = briefly(noisy, steps=600, start_from=first.learned, guard=False)
        assert more.history["steps"].tolist() == [300, 300]
        assert (more.learned.arrays["gains"] == first.learned.arrays["gains"]).all()

    @pytest.mark.parametrize("controller", ["boxes", "q", "genetic", "lqr"])
    @pytest.mark.parametrize(("trained_s", "later_s"), [(0, 0.04), (0.02, 0.06), (0.04, 0)])
    def test_a_policy_goes_on_under_any_other_delay(self, controller, trained_s, later_s):
        policy = briefly(delayed(trained_s, controller)).learned
        plain = run(delayed(trained_s), policy=policy, steps=60, out=None)
        room = {"robot.pushes_in_flight": 5}
        widened = run(delayed(trained_s, **room), policy=policy, steps=60, out=None)
        assert widened.history["end_offset_m"] == pytest.approx(plain.history["end_offset_m"])
        later = briefly(delayed(later_s), start_from=policy, steps=30, guard=False).learned
        assert later.timing == (later_s, later_s, round(max(trained_s, later_s) / 0.02))

    def test_resuming_with_pushes_in_flight_is_exact_and_keeps_their_number(self):
        launch, saved = delayed(0.03), {"out": "runs", "report": False}
        whole, half = briefly(launch, steps=202, **saved), briefly(launch, steps=101, **saved)
        resumed = briefly(launch, steps=101, resume=half.run_dir, **saved)
        assert resumed.policy.read_bytes() == whole.policy.read_bytes()
        assert briefly(delayed(0.1), resume=half.run_dir).learned.timing == (0.1, 0.1, 2)

    def test_a_policy_saved_before_timings_were_runs_with_its_own_pushes(self, tmp_path):
        policy = briefly(delayed(0.04, "lqr"), steps=300).learned
        meaning = policy.meaning | {"robot.pushes_in_flight": 2}
        about = {"controller": "lqr", "settings": policy.settings, "meaning": meaning}
        (tmp_path / "old").write_bytes(pack("policy", policy.arrays, about))
        assert load_policy("old").timing == (0, 0, 2)
        assert run("cartpole", policy="old", steps=10, out=None).steps == 10
