"""Whole runs of Stumpy. Each compiled loop costs seconds, so most use the default learner."""

import numpy as np
import pytest

from trundle.controllers.learning.learner import Step
from trundle.launch import Launch, run, train
from trundle.launch.config.config import configure
from trundle.launch.loop.loop import Loop, Unwatched
from trundle.launch.loop.tally import Goal, tally
from trundle.launch.storage.policy import learned_by, load_policy
from trundle.launch.wiring.agent import build_agent
from trundle.robot.kernel import native

BEST = configure(Launch("stumpy")).rig.exact_scores()["best_score"]


def loop_of(controller, trial_steps=50):
    config = configure(Launch("stumpy", controller=controller))
    task, learner, _ = build_agent(config, np.random.default_rng(1))
    model = config.rig.model(np.random.default_rng(2))
    return Loop(model, task, learner, Unwatched(), tally(1), True, trial_steps)


def same(one, other):
    return one.keys() == other.keys() and all(np.array_equal(one[key], other[key]) for key in one)


def test_the_default_learns_the_best_gait_in_300_moves(runs_of):
    for result in runs_of("train", "stumpy", "--seeds", 3):
        assert (result["steps"], result["best_score"]) == (300, pytest.approx(BEST))
        assert result["score"] == pytest.approx(BEST, rel=0.03)  # Each start is off the gait.


@pytest.mark.parametrize(
    ("controller", "moves"), [("sweeping", 150), ("one-backup", 3000), ("q", 3000)]
)
def test_every_other_learner_learns_to_crawl(controller, moves):
    loop = loop_of(controller)
    loop.run(Goal(moves))
    loop._replace(tally=tally(1), learning=False, trial_steps=1000).run(Goal(1000))
    assert loop.world.measures()[0] / 10 > 0.9 * BEST


def test_q_follows_the_deterministic_rule_with_its_gamma():
    learner = loop_of("q").controller.learner
    learner.update(Step(1, 2, 4.0, 0, False))
    learner.update(Step(0, 3, 1.0, 1, False))
    assert learner.store.q[0, 3] == 1 + 0.95 * 4


def test_the_fused_loop_and_plain_python_learn_the_same():
    fused, plain = loop_of("sweeping"), loop_of("sweeping")
    native(fused).run(Goal(150))
    plain.run(Goal(150))
    assert learned_by(plain.controller)["utilities"][0].any()
    assert same(learned_by(fused.controller), learned_by(plain.controller))


def test_it_learns_as_well_with_no_resets():
    unbroken = train(Launch("stumpy", settings={"train.trial_steps": 300}), trials=0, out=None)
    assert run("stumpy", policy=unbroken.learned, out=None).score > 0.97 * BEST


def test_a_run_resumes_exactly_in_the_middle_of_exploring():
    whole, half = train("stumpy", steps=70, seed=3), train("stumpy", steps=35, seed=3)
    resumed = train("stumpy", resume=half.run_dir, steps=35)
    assert same(resumed.learned.arrays, whole.learned.arrays)
    assert resumed.history["forward_m"].tolist() == whole.history["forward_m"].tolist()


def test_training_from_a_policy_keeps_its_gait_and_finds_another_bodys():
    policy = train("stumpy", trials=0, out=None).learned
    assert train("stumpy", start_from=policy, steps=10, out=None).score > 0.97 * BEST
    taller = Launch("stumpy", settings={"robot.shoulder_z_m": 0.08})
    taught = train(taller, start_from=policy, out=None)
    assert taught.score > 0.97 * taught.exact["best_score"]


def test_a_policy_from_fast_crawls_in_bullet():
    policy = train("stumpy", trials=0, out=None).learned
    result = run(Launch("stumpy", backend="bullet"), policy=policy, trials=4, out=None)
    assert result.score > 0.8 * BEST


def test_a_policy_is_refused_on_other_joint_angles(trundle):
    policy = train("stumpy", trials=0).policy
    done = trundle("run", "stumpy", "--policy", policy, "--set", "robot.elbow_deg=[-100, -80]")
    assert done.returncode == 2
    assert "robot.elbow_deg" in done.stderr


def test_nan_from_the_encoder_is_a_fault_and_is_not_learned(trundle, tmp_path):
    script = "mock.travels_m=[0.01, 0.01, 0.01, nan]"
    assert trundle("train", "stumpy", "--backend", "mock", "--set", script).returncode == 3
    arrays = load_policy(next(tmp_path.glob("runs/*"))).arrays
    assert arrays["tries"].sum() == 3
    assert all(np.isfinite(array).all() for array in arrays.values())


def test_boxes_is_refused_with_the_reason_and_the_choices(trundle):
    done = trundle("train", "stumpy", "--controller", "boxes")
    assert done.returncode == 2
    assert "needs trials that end" in " ".join(done.stderr.split())
    assert "certainty-equivalent" in done.stderr
