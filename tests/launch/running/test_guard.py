import json
import math
from itertools import cycle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_ind

from trundle.launch import Launch, Operator, load_policy, read_log, replay, train
from trundle.launch.rigs.stumpy.rig import StumpyRig
from trundle.launch.running.guard.check import Check, Earlier
from trundle.launch.running.guard.gain import gain_of
from trundle.launch.running.guard.ledger import Ledger
from trundle.launch.storage.checkpoint import load_checkpoint
from trundle.robot import InputError
from trundle.robot.pusher import Move as Push
from trundle.robot.stumpy import Move

pytestmark = pytest.mark.usefixtures("uncompiled")


@pytest.fixture(autouse=True)
def _first_check_at_400(monkeypatch):
    monkeypatch.setattr("trundle.launch.running.guard.terms.FIRST_STRETCH", 400)
    monkeypatch.setitem(StumpyRig.training, "steps", 400)


GAIT = {(1, 1): Move.RETRACT, (1, 0): Move.RAISE, (2, 0): Move.EXTEND, (2, 1): Move.LOWER}


class Drifter:
    """Acts well with a chance of `skill`, which each step of learning moves by `drift`."""

    def __init__(self, problem, rng, skill: float = 0.7, drift: float = 0.0):
        self.rng, self.drift, self.state = rng, drift, {"skill": np.array([skill])}

    def act(self, observation, explore):
        return self.move(observation.reading, self.rng.random() < self.state["skill"][0])

    def learn(self, transition):
        self.state["skill"] = self.state["skill"] + self.drift  # Users may rebind their arrays.

    def end_trial(self, ending):
        pass


class Crawler(Drifter):
    def move(self, reading, well):
        shoulder, elbow = reading.pose
        back = Move.RETRACT if elbow > 1 else Move.LOWER if shoulder else Move.RAISE
        return GAIT.get((shoulder, elbow), back) if well else int(self.rng.integers(4))


class Pusher(Drifter):
    def move(self, reading, well):
        return Push.FORWARD if well else Push.LEFT_22


class Balancer(Drifter):
    def move(self, reading, well):
        x, velocity, angle, rate = reading[:4]
        return int(0.1 * x + 0.3 * velocity + 3 * angle + rate > 0) if well else 1


def guarded(file, cls, drift, backend="fast", settings=(), **options):
    """Deploy a controller as it is built, and let it drift."""
    settings = dict(settings)
    deployed = train(Launch(file, controller=cls, settings=settings), steps=1, trials=0, out=None)
    launch = Launch(file, backend, None, cls, settings | {"controller.drift": drift})
    return train(launch, start_from=deployed.learned, **{"trials": 0, "report": False} | options)


def resumed(file, cls, run, **options):
    return train(
        Launch(file, controller=cls), resume=run.run_dir, trials=0, report=False, **options
    )


def saved_skill(result):
    return load_policy(result.policy).arrays["skill"][0]


def latest_skill(result):
    return load_checkpoint(result.run_dir, print).arrays["controller.skill"][0]


def test_a_learner_that_gets_worse_is_rolled_back_and_the_deployed_policy_saved():
    result = guarded("stumpy", Crawler, -0.002, steps=1050)
    assert result.steps == result.history["steps"].sum() == 1050
    assert saved_skill(result) == 0.7
    assert latest_skill(result) == pytest.approx(0.7 - 50 * 0.002)  # 400, a check of 600, and 50.
    assert result.history["deployed"].tolist() == [0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0]
    account = json.loads((result.run_dir / "result.json").read_text())["guard"]
    assert (account["saved"], account["rollbacks"]) == ("deployed", 1)
    assert (account["learned_steps"], account["unchecked_steps"]) == (450, 50)
    assert saved_skill(guarded("stumpy", Crawler, -0.002, steps=1050, guard=False)) < 0


def test_what_is_saved_is_the_policy_that_was_verified_and_not_the_latest():
    result = guarded("stumpy", Crawler, 0.001, steps=1800)
    assert result.guard.saved == "learned"
    assert saved_skill(result) == pytest.approx(0.7 + 400 * 0.001)
    assert latest_skill(result) > saved_skill(result)
    unchecked = resumed("stumpy", Crawler, result, steps=1, guard=False)
    assert saved_skill(unchecked) == pytest.approx(latest_skill(result) + 0.001)


def test_a_rig_that_learns_in_few_steps_is_checked_after_as_few(monkeypatch):
    monkeypatch.setitem(StumpyRig.training, "steps", 100)
    assert guarded("stumpy", Crawler, -0.01, steps=700).guard.rollbacks == 1


def test_without_steps_the_learner_gets_the_files_count_and_then_a_closing_check():
    result = guarded("stumpy", Crawler, 0.001, settings={"train.steps": 250})
    assert result.guard.learned_steps == 250 < result.steps
    assert saved_skill(result) == pytest.approx(0.95)
    with pytest.raises(InputError, match="came to its end"):
        resumed("stumpy", Crawler, result)


def test_a_learner_that_turns_to_nan_is_rolled_back_untried():
    class Diverging(Crawler):
        def learn(self, transition):
            self.state["skill"][0] += math.nan if self.drift else 0

    result = guarded("stumpy", Diverging, 1, steps=500)
    assert (result.guard.rollbacks, result.guard.frozen_steps, saved_skill(result)) == (1, 0, 0.7)


@pytest.mark.parametrize("first", [400, 530, 1600])  # As a check begins, within it, as it ends.
def test_a_guarded_run_resumes_exactly(first):
    whole = guarded("stumpy", Crawler, 0.001, steps=2600)
    start = guarded("stumpy", Crawler, 0.001, steps=first)
    rest = resumed("stumpy", Crawler, start, steps=2600 - first)
    assert rest.guard == whole.guard
    for name in ("policy.safetensors", "checkpoint.safetensors", "trials.csv"):
        assert (rest.run_dir / name).read_bytes() == (whole.run_dir / name).read_bytes()


def test_in_another_world_the_policy_that_was_saved_is_the_deployed_one(monkeypatch):
    monkeypatch.setattr(Check, "verdict", lambda check: None)  # So the run ends within the check.
    start = guarded("stumpy", Crawler, 0.001, steps=1800)
    launch = Launch("stumpy", controller=Crawler, settings={"world.wheel_slip": 0.1})
    moved = train(launch, resume=start.run_dir, steps=1, trials=0, report=False)
    assert moved.guard.saved == "deployed"
    assert saved_skill(moved) == saved_skill(start) > 1


def test_trials_of_another_length_are_not_compared():
    start = guarded("stumpy", Crawler, -0.002, steps=1000)
    launch = Launch("stumpy", controller=Crawler, settings={"train.trial_steps": 200})
    longer = train(launch, resume=start.run_dir, steps=1, trials=0, report=False)
    remembered = [
        load_checkpoint(result.run_dir, print).about["guard"]["ledger"]["earlier"]["deployed"]
        for result in (start, longer)
    ]
    assert list(map(len, remembered)) == [3, 0]


def test_a_long_lasting_candidate_is_verified_without_running_to_the_time_limit():
    settings = {"controller.skill": 0.0, "train.trial_steps": 2000}
    result = guarded("cartpole", Balancer, 0.01, settings=settings, steps=4000)
    assert saved_skill(result) > 1
    assert 0 < result.history["steps"][result.history["candidate"] == 1].max() < 1000


def test_only_the_learners_trials_count_towards_hold_trials():
    settings = {"controller.skill": 1.0, "train.trial_steps": 100, "train.hold_trials": 6}
    assert guarded("cartpole", Balancer, 0, settings=settings).guard.learned_steps == 600


def test_a_hold_by_the_deployed_policy_does_not_count_as_solved():
    settings = {"controller.skill": 1.0, "train.trial_steps": 100}
    result = guarded("cartpole", Balancer, -1, settings=settings, steps=700)
    assert result.history["steps"][result.history["deployed"] == 1].max() == 100
    assert result.solved_at_trial is None


def test_trials_under_other_limits_of_the_task_are_no_evidence():
    settings = {"controller.skill": 1.0, "train.trial_steps": 10}
    first = guarded("cartpole", Balancer, 0, settings=settings, steps=30).run_dir

    def remembered(changes):
        launch = Launch("cartpole", controller=Balancer, settings=changes)
        done = train(launch, resume=first, steps=1, trials=0, report=False)
        return load_checkpoint(done.run_dir, print).about["guard"]["ledger"]["earlier"]["learner"]

    assert remembered({}) == [10, 10, 10]
    assert remembered({"task.most_angle_deg": 6}) == []


class Person(Operator):
    def __init__(self, present):
        super().__init__()
        self.present, self.heard, self.pauses = present, [], 0

    def say(self, message):
        self.heard.append(message)

    def attends(self):
        return self.present

    def paused(self):
        self.pauses += 1

    def resumes(self):
        return True


def in_a_room(cues, drift, operator, steps=550):
    settings = {"world.resets": "never", "train.trial_steps": 20, "mock.cues": cues}
    return guarded("pusher", Pusher, drift, "mock", settings, operator=operator, steps=steps)


PUSHES, NOTHING = {"bump": True}, {}


def test_a_worse_learner_is_not_taken_for_boxes_at_the_walls():
    person = Person(present=True)
    result = in_a_room([PUSHES], -0.01, person, steps=750)
    assert result.history["best"].any()  # The room was tried.
    assert (result.guard.rollbacks, result.guard.requests_for_boxes, person.pauses) == (1, 0, 0)
    assert any(
        m["kind"] == "worse" for t, m in read_log(result.run_dir / "steps.mcap") if "kind" in m
    )
    assert replay(result.run_dir, controller=Pusher).summary()["difference"] is None


@pytest.mark.parametrize("present", [True, False])
def test_boxes_at_the_walls_are_not_taken_for_a_worse_learner(present):
    person = Person(present)
    result = in_a_room([PUSHES] * 441 + [NOTHING] * 1000, 0, person)  # They end within a check.
    assert (result.steps, result.guard.rollbacks, result.guard.requests_for_boxes) == (550, 0, 1)
    assert sum("put them back" in message for message in person.heard) == 1
    assert person.pauses == present
    assert replay(result.run_dir, controller=Pusher).steps == {result.run_dir / "steps.mcap": 550}


@pytest.mark.parametrize(("resets", "layouts"), [("never", 1), ("when-asked", 2)])
def test_a_simulated_room_is_put_back_only_when_asked(resets, layouts):
    settings = {"world.resets": resets, "train.trial_steps": 2, "controller.skill": 0.0}
    result = guarded("pusher", Pusher, 0, settings=settings, steps=12, operator=Person(True))
    first = guarded("pusher", Pusher, 0, settings=settings, steps=1)
    places = (load_checkpoint(r.run_dir, print).arrays["world.laid_at"] for r in (first, result))
    assert len({place.tobytes() for place in places}) == layouts


def test_the_guard_is_refused_where_it_cannot_work():
    plain = train("stumpy", steps=5, trials=0, report=False)
    assert plain.guard is None
    with pytest.raises(InputError, match="--from"):
        train("stumpy", resume=plain.run_dir, steps=5, guard=True)
    with pytest.raises(InputError, match="no robot"):
        train("backgammon", guard=True)


MERITS = st.lists(st.integers(0, 50), min_size=1, max_size=12)


@given(MERITS, MERITS)
def test_the_bound_is_welchs(candidate, deployed):
    candidate, deployed = [0, 51, *candidate], [51, 0, *deployed]
    interval = ttest_ind(candidate, deployed, equal_var=False).confidence_interval(0.95)
    gain = gain_of(candidate, deployed)
    assert (gain.at_least(0.975), gain.at_most(0.975)) == pytest.approx(interval, abs=1e-6)


def test_noise_alone_seldom_promotes_a_worse_policy():
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(200):
        check = Check(allowance=1000, bar=0)
        while not (verdict := check.verdict()):
            mean = 22 if check.turn() == "deployed" else 0.85 * 22
            check.add(rng.gamma(2, mean / 2), 100, failed=False)  # As wide as a pusher's trials.
        verdicts.append(verdict)
    assert verdicts.count("better") <= 6


def checked(deployed, candidate, /, **earlier):
    return Check(
        allowance=600, bar=0, deployed=deployed, candidate=candidate, earlier=Earlier(**earlier)
    )


def test_earlier_trials_prove_a_win_that_a_check_alone_cannot():
    deployed, candidate = [0, 12, 3], [40, 5, 25]
    assert not checked(deployed, candidate).proof()
    assert checked(deployed, candidate, deployed=deployed * 2, learner=candidate * 3).proof()


@pytest.mark.parametrize("candidate", [[2, 8, 4], [0, 0, 20]])  # It loses, or barely wins.
def test_a_learner_that_does_well_only_while_it_learns_is_not_saved(candidate):
    deployed = [0, 12, 3]
    assert not checked(deployed, candidate, deployed=deployed, learner=[20, 30] * 15).proof()


def test_a_deployed_policy_that_has_an_unlucky_check_is_not_replaced():
    deployed, candidate = [0, 2, 1] * 2, [15, 20, 10] * 2
    assert checked(deployed, candidate).proof()
    assert not checked(deployed, candidate, deployed=[20, 30] * 6).proof()


def test_noise_alone_seldom_promotes_a_worse_policy_in_a_whole_run():
    rng, promoted = np.random.default_rng(0), 0
    for _ in range(400):
        ledger = Ledger(due_at=800)
        for _ in range(50):
            mean = 22 if ledger.driver == "deployed" else 0.85 * 22
            if verdict := ledger.add_trial(rng.gamma(2, mean / 2), 100, failed=False):
                ledger.end_check(verdict)
            if ledger.check_is_due() and not ledger.check:
                ledger.begin_check()
            ledger.choose_driver()
        promoted += any(finding.verdict == "better" for finding in ledger.findings)
    assert promoted <= 400 / 20


def test_long_trials_get_the_pairs_that_a_gain_needs():
    check, deployed = Check(allowance=2500, bar=0), cycle([10_000, 10_000, 500])
    while not (verdict := check.verdict()):
        steps = next(deployed) if check.turn() == "deployed" else 10_000
        check.add(steps, steps, failed=steps < 10_000)
    assert verdict == "better"


def test_a_learner_that_is_only_as_good_is_not_called_better():
    check = Check(allowance=600, bar=0)
    while not (verdict := check.verdict()):
        check.add(0.4444 if check.turn() == "deployed" else 0.4445, 100, failed=False)
    assert (verdict, check.pairs()) == ("undecided", 3)
