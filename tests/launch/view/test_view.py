"""The run's side of the live view, with a stand-in for the page's process."""

import json
import math
import sys
import time
from pathlib import Path
from queue import SimpleQueue
from types import SimpleNamespace

import numpy as np
import pytest

from trundle.launch import Launch, Operator, View, load_policy, read_log, run, train
from trundle.launch.loop.tally import Tally
from trundle.launch.running import perform, session
from trundle.launch.view import camera, pace, runner
from trundle.launch.view import view as view_module
from trundle.launch.view.bulletin import Bulletin
from trundle.launch.view.controls import Controls, Stopped
from trundle.launch.view.messages import SPEEDING_UP, Request
from trundle.launch.wiring import backends
from trundle.robot import InputError, Robot, SimulatedClock

pytestmark = pytest.mark.usefixtures("uncompiled")

SHORT = {"train.trial_steps": 10}


class StandIn:
    """A page that is open, at full speed. `press` returns once the run has taken the request."""

    url = "http://the-page"

    def __init__(self):
        self.shown, self._requests, self._taken = [], SimpleQueue(), SimpleQueue()

    def requests(self):
        yield from [Request("speed", "full speed"), Request("pages", 1)]
        for request in iter(self._requests.get, None):
            yield request
            self._taken.put(request)

    def press(self, *kinds):
        for kind in kinds:
            self._requests.put(Request(kind))
            self._taken.get(timeout=60)

    def send(self, snapshot):
        self.shown.append(snapshot)

    def close(self):
        self._requests.put(None)

    def end(self, patience_s):
        pass


@pytest.fixture
def page(monkeypatch):
    stand_in = StandIn()
    monkeypatch.setattr(view_module, "PageProcess", lambda port: stand_in)
    monkeypatch.setattr(session, "SLICE_S", 0)  # One step in each slice, and a moment of each.
    monkeypatch.setattr(runner, "WATCHED_PERIOD_S", 0)
    monkeypatch.setattr(runner, "UNWATCHED_PERIOD_S", 0)
    monkeypatch.setattr(runner, "MOST_SHARE", math.inf)
    return stand_in


@pytest.fixture
def moments(monkeypatch):
    """Every moment, with none dropped."""
    taken = []
    monkeypatch.setattr(Bulletin, "post", lambda self, develop: taken.append(develop()))
    return taken


@pytest.fixture
def at_step(monkeypatch):
    """`at_step(n, deed)` does the deed once, within the nth step that any job takes."""
    deeds, add_step = {}, Tally.add_step

    def adding(tally, reward):
        add_step(tally, reward)
        deeds.pop(tally.steps(), lambda: None)()

    monkeypatch.setattr(Tally, "add_step", adding)
    return deeds.__setitem__


def assert_same(one, other):
    assert one.score == other.score
    np.testing.assert_equal(dict(one.history), dict(other.history))
    np.testing.assert_equal(dict(one.learned.arrays), dict(other.learned.arrays))


@pytest.mark.parametrize(
    "launch",
    [
        Launch("pusher-best", settings=SHORT),
        Launch("cartpole", settings=SHORT | {"world.delay_s": 0.04, "train.hold_trials": 9}),
        Launch("stumpy-arduino", port="emulator", settings={"train.trial_steps": 3}),
        Launch("cartpole", "mock", settings=SHORT | {"train.hold_trials": 9}),
    ],
    ids=lambda launch: f"{launch.file}-{launch.backend}",
)
def test_watching_changes_no_result(page, moments, launch):
    options = {"steps": 6 if launch.port else 25, "trials": 1, "out": None}
    assert_same(train(launch, view=True, **options), train(launch, **options))
    assert any(moment.bars for moment in moments)


def test_a_greedy_learner_is_shown_choosing_its_highest_value(page, moments):
    """Values taken after the step had been learned from would often put another action first."""
    launch = Launch("stumpy", controller="q", settings={"controller.epsilon": 0})
    train(launch, steps=60, trials=0, out=None, view=True)
    decisions = [moment for moment in moments if moment.action]
    assert len(decisions) == 59
    assert len({bar.value for moment in decisions for bar in moment.bars}) > 5
    for moment in decisions:
        (chosen,) = (bar for bar in moment.bars if bar.chosen)
        assert (chosen.action, chosen.value) == (moment.action, max(b.value for b in moment.bars))


def test_a_controller_with_a_memory_is_explained_alike_in_real_time(page, moments, monkeypatch):
    monkeypatch.setattr(backends, "RealClock", SimulatedClock)
    seen = []
    for realtime in False, True:
        train(Launch("pusher-best", realtime=realtime), steps=12, trials=0, out=None, view=True)
        seen.append([moment._replace(health="") for moment in moments])
        moments.clear()
    assert seen[0] == seen[1]
    assert all(moment.bars and not moment.behaviour for moment in seen[0][:-1])


def test_slow_values_are_given_up_in_real_time(page, moments, monkeypatch):
    monkeypatch.setattr(backends, "RealClock", SimulatedClock)
    monkeypatch.setattr(camera, "time", SimpleNamespace(thread_time=iter(range(99)).__next__))
    train(Launch("stumpy", realtime=True), steps=8, trials=0, out=None, view=True)
    assert [bool(moment.bars) for moment in moments[:-1]] == 3 * [True] + 4 * [False]
    assert "too long" in moments[-2].reason


def test_one_page_shows_training_scoring_and_every_seed(page, trundle):
    args = "--steps", 30, "--trials", 2, "--seeds", 3, "--set", "train.trial_steps=10", "--json"
    done = trundle("train", "stumpy", "--view", *args)
    assert done.stderr.count(page.url) == 1
    last, result = page.shown[-1], json.loads(done.stdout)["runs"][-1]
    assert (last.state, len(last.curves)) == ("ended", 3)
    assert "seed 2: scoring" in last.title
    assert last.score.startswith(f"{result['score']:.2f}")
    trials = np.genfromtxt(Path(result["run_dir"], "trials.csv"), delimiter=",", names=True)
    expected = np.column_stack([[10, 20, 30], 10 * trials["forward_m"]])
    np.testing.assert_allclose(last.curves[-1].points, expected, atol=1e-4)


@pytest.mark.parametrize("backend", ["fast", "mock"])
def test_stop_saves_and_nothing_follows_it(page, at_step, trundle, backend):
    at_step(7, lambda: page.press("stop", "resume", "pause", "resume"))
    done = trundle("train", "stumpy", "--backend", backend, "--view", "--seeds", 2, "--json")
    assert done.returncode == 3
    assert "STOP was pressed" in done.stderr
    (result,) = json.loads(done.stdout)["runs"]
    assert (result["steps"], result["score"]) == (7, None)
    assert load_policy(result["policy"]).arrays
    assert train("stumpy", resume=result["run_dir"], steps=1, trials=0).steps == 8
    assert page.shown[-1].state == "stopped"


def test_stop_cuts_a_move_short(page, monkeypatch):
    sleep, ticks, arm = SimulatedClock.sleep, [], Robot.arm

    def ticking(clock, duration_s):
        ticks.append(duration_s)
        if len(ticks) == 3:
            page.press("stop")
        sleep(clock, duration_s)

    def arming(robot):
        arm(robot)
        monkeypatch.setattr(SimulatedClock, "sleep", ticking)

    monkeypatch.setattr(Robot, "arm", arming)
    with pytest.raises(Stopped):
        train(Launch("stumpy-arduino", port="emulator"), view=True)
    log = list(read_log(next(Path("runs").glob("*/steps.mcap"))))
    assert [message.get("kind") for topic, message in log if topic != "start"] == ["stop"]


@pytest.mark.parametrize("trials", [0, 1])
def test_stop_in_the_last_step_is_still_a_stop(page, at_step, monkeypatch, trials):
    def stop():
        page.press("stop")
        monkeypatch.setattr(perform, "wire", lambda *_, **__: pytest.fail("it was reopened"))

    at_step(5, stop)
    with pytest.raises(Stopped):
        train("stumpy", steps=5, trials=trials, view=True)


def test_a_stopped_view_arms_nothing_again(page, monkeypatch):
    monkeypatch.setattr(Robot, "arm", lambda self: pytest.fail("it was armed"))
    view = View().__enter__()
    page.press("stop")
    with pytest.raises(Stopped):
        run("stumpy", view=view)
    with pytest.raises(Stopped):
        view.__exit__(None, None, None)


class Reacting(Operator):
    """Does something once the page's pause has begun. Its own input says y, as `yes` would."""

    def __init__(self, deed):
        self.deed = deed

    def say(self, message):
        if message.startswith("Paused"):
            self.deed()

    def resumes(self):
        pytest.fail("nobody attends, so only the page may end its pause")


def test_a_pause_in_fast_changes_no_result(page, at_step):
    at_step(13, lambda: page.press("pause"))
    pauses, options = [], {"steps": 30, "trials": 1, "out": None}
    operator = Reacting(lambda: pauses.append(page.press("resume")))
    assert_same(
        train("stumpy", view=True, operator=operator, **options), train("stumpy", **options)
    )
    assert len(pauses) == 1


def test_stop_in_a_pause_beats_resume(page, at_step):
    at_step(3, lambda: page.press("pause"))
    operator = Reacting(lambda: page.press("stop", "resume"))
    with pytest.raises(Stopped):
        train(Launch("stumpy", "mock"), view=True, operator=operator)
    log = list(read_log(next(Path("runs").glob("*/steps.mcap"))))
    assert [message["kind"] for topic, message in log if topic == "event"] == ["pause", "stop"]
    assert sum(topic == "step" for topic, _ in log) == 3


def test_a_paused_simulation_goes_on_if_its_page_dies(page, at_step):
    at_step(3, lambda: page.press("pause"))
    assert train("stumpy", steps=9, trials=0, view=True, operator=Reacting(page.close)).steps == 9


def test_an_early_resume_does_not_end_a_later_pause():
    controls = Controls()
    for kind in "resume", "pause", "resume":
        controls.take(Request(kind))
    assert (controls.wants_pause, controls.wants_resume) == (True, False)


class Unexplainable:
    def __init__(self, problem, rng):
        self.state = {"nothing": np.zeros(1)}

    def act(self, observation, explore):
        return 0

    def appraise(self, observation, explore):
        raise ZeroDivisionError

    def learn(self, transition):
        pass

    def end_trial(self, ending):
        pass


def test_an_error_in_explaining_is_told_once_and_the_run_goes_on(page, capsys):
    launch = Launch("stumpy", controller=Unexplainable)
    assert train(launch, steps=9, trials=0, out=None, view=True).steps == 9
    assert capsys.readouterr().err.count("ZeroDivisionError") == 1


def paced(monkeypatch, speed, steps):
    """Return the simulated seconds that a run of half-second decisions is stretched to."""
    clock = SimulatedClock()
    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=clock.now_s, sleep=clock.sleep))
    pacing = pace.Pace()
    while steps:
        steps -= pacing.allows(steps, speed, decision_s=0.5)
    return clock.now_s()


def test_speeds_are_multiples_of_real_time(monkeypatch):
    assert paced(monkeypatch, "real time", 40) == pytest.approx(20, rel=0.01)
    assert paced(monkeypatch, "100 times", 4000) == pytest.approx(20, rel=0.01)


def test_a_page_left_open_holds_up_any_run_for_half_a_minute_at_most(monkeypatch):
    assert 2 < paced(monkeypatch, SPEEDING_UP, 20) < paced(monkeypatch, SPEEDING_UP, 10**12) < 31


def test_a_run_that_nobody_opens_ends_by_itself(page, monkeypatch):
    monkeypatch.setattr(page, "requests", lambda: iter(page._requests.get, None))
    started_s = time.monotonic()
    assert train("stumpy", steps=5, trials=0, out=None, view=View(wait_s=0.3)).steps == 5
    assert time.monotonic() - started_s >= 0.3  # It did give a person the time.


def test_a_missing_extra_names_the_command(trundle, monkeypatch):
    monkeypatch.setitem(sys.modules, "viser", None)
    done = trundle("run", "stumpy", "--view")
    assert done.returncode == 2
    assert 'pip install ".[viser]"' in done.stderr


@pytest.mark.parametrize("port", [-1, 65_536, 80.5, "8080"])
def test_what_is_no_port_is_refused(port):
    with pytest.raises(InputError, match="--view-port"):
        View(port)


def test_a_bare_port_is_not_taken_for_true():
    with pytest.raises(InputError, match=r"View\(port=N\)"):
        train("stumpy", view=8081)
