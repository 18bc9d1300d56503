"""The devil stick and the helicopter, from the outside. Only the helicopter's training compiles."""

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from trundle.controllers.devilstick.regression import Memory
from trundle.controllers.devilstick.set_point import shifted
from trundle.controllers.helicopter.simulator import logged, unfitted
from trundle.controllers.learning.regulator import lqr_gains
from trundle.launch import Launch, run, train
from trundle.launch.config.config import configure
from trundle.launch.reports.reels import film
from trundle.launch.reports.rollout import rollout
from trundle.robot import InputError
from trundle.robot.controls import checked_controls
from trundle.robot.devilstick import Body
from trundle.sim.fast.devilstick import steady_juggle

WIND = {"world.wind_m_per_s": 3}


def trained(name, settings=None, **options):
    return train(Launch(name, settings=settings or {}), **{"out": None, "trials": 0} | options)


@pytest.mark.parametrize(
    ("settings", "least"),
    [
        ({}, -140),
        (WIND, -200),
        ({"world.pattern": "inverted"}, -140),
        ({"world.pattern": "circle"}, -200),
    ],
    ids=str,
)
def test_the_helicopter_learns_to_fly(settings, least):
    result = trained("helicopter", settings, trials=3)
    assert least < result.score < 0
    assert result.outcomes["crashed"].mean == 0
    assert result.outcomes["error_m"].mean < 0.15
    assert result.solved_at_trial == 1 + np.argmin(result.history["crashed"]) > 1


def test_a_policy_from_calm_air_holds_in_wind_and_survives_a_little_more_training():
    policy = trained("helicopter").learned
    assert run(Launch("helicopter", settings=WIND), policy=policy, trials=3, out=None).score > -200
    assert trained("helicopter", steps=12, start_from=policy, trials=3).score > -140
    with pytest.raises(InputError, match=r"world\.pattern"):
        run(Launch("helicopter", settings={"world.pattern": "inverted"}), policy=policy)


def test_the_fitted_simulator_finds_the_published_numbers():
    arrays = trained("helicopter").learned.arrays
    drags, gains = np.array([[0.49, 12.78, 10.12, 8.16], [-42.15, 33.04, -33.32, 70.54]])
    lost = 1 - (1 - 0.01 * drags) ** 10  # In ten Euler steps.
    assert arrays["responses"][2:, 0] == pytest.approx(-lost, abs=0.01)
    assert arrays["responses"][2:, 1] == pytest.approx(gains * lost / drags, rel=0.01)
    assert arrays["responses"][1, 2] == pytest.approx(-0.054, abs=0.003)
    assert arrays["gust_memories"] == pytest.approx(0.8, abs=0.03)


def test_the_log_undoes_the_simulator(uncompiled):
    simulator, rng = unfitted(), np.random.default_rng(0)
    simulator.responses[:], simulator.turn_shares[:] = rng.uniform(-1, 0, (6, 3)), 0.4
    simulator.responses[:2, 1] = 0
    reading, log = rollout(configure(Launch("helicopter")), 0).world.read(), []
    for step in range(1, 200):
        sticks, before = tuple(rng.uniform(-1, 1, 4)), reading
        motion = simulator.after(before.motion, sticks, np.zeros(6))
        reading = before._replace(motion=motion, steps=step, action=sticks)
        log.append(logged(before, reading))
    fitted = unfitted()
    fitted.fit(np.array(log))
    assert fitted.responses == pytest.approx(simulator.responses, abs=1e-3)
    assert fitted.turn_shares == pytest.approx(0.4)


def test_the_hand_coded_helicopter_scores_as_its_gains_are_known_to(uncompiled):
    launch = Launch("helicopter", controller="hand-coded")
    assert -1250 < run(launch, trials=1, out=None).score < -750


def test_the_start_of_a_fall_is_not_scored_as_a_flight(trundle, runs_of, uncompiled):
    assert runs_of("run", "helicopter", "--steps", 2)[0]["score"] is None
    assert "score   none" in trundle("run", "helicopter", "--steps", 2).stdout
    assert runs_of("run", "devilstick", "--steps", 1)[0]["score"] == 1


@pytest.mark.parametrize("seed", range(3))
def test_the_devil_stick_is_learned_in_twenty_trials(seed, uncompiled):
    result = trained("devilstick", {"train.hold_trials": 1}, seed=seed)
    assert result.solved_at_trial <= 20
    assert result.history["steps"][-1] == 1000
    assert result.learned.arrays["set_point"][5:] == pytest.approx(
        steady_juggle(Body(), 0.3)[1], rel=0.05
    )


@pytest.mark.parametrize(("controller", "most"), [("hand-coded", 9), ("random", 2)])
def test_without_feedback_the_stick_drops_in_a_few_hits(controller, most, uncompiled):
    assert 1 < run(Launch("devilstick", controller=controller), out=None).score < most


def test_a_full_memory_drops_its_oldest_hits(uncompiled):
    small = trained("devilstick", {"controller.memory_hits": 100}, steps=101).learned.arrays["hits"]
    large = trained("devilstick", steps=101).learned.arrays["hits"]
    assert np.array_equal(small, large[[100, *range(1, 100)]])


@pytest.mark.parametrize("key", ["robot.mass_kg", "robot.length_m"])
def test_the_hits_of_another_stick_are_refused(key, uncompiled):
    policy = trained("devilstick", steps=1).learned
    assert trained("devilstick", steps=1, start_from=policy).learned.arrays["hits_seen"] == 2
    with pytest.raises(InputError, match=rf"{key} = 0.\d there and 0.2 here"):
        trained("devilstick", {key: 0.2}, steps=1, start_from=policy)


def test_local_regression_follows_a_curve_that_no_one_line_fits():
    x = np.linspace(-4, 4, 2001)[:, None]
    memory = Memory(x, np.sin(x), np.ones(len(x)), 0.15)
    for query in (-3.0, 0.0, 1.5):
        model = memory.model_at(np.array([query]))
        assert model.prediction.item() == pytest.approx(np.sin(query), abs=0.02)
        assert model.slopes.item() == pytest.approx(np.cos(query), abs=0.03)


@given(st.integers(0, 2**32 - 1))
def test_the_set_point_of_an_unstable_plant_repeats_and_is_held(seed):
    rng = np.random.default_rng(seed)
    a, b, c = rng.uniform(1, 2), rng.choice([-1, 1]) * rng.uniform(0.5, 2), rng.uniform(-0.4, 0.4)
    inputs = rng.uniform(-1, 1, (100, 2))
    memory = Memory(inputs, inputs @ [[a], [b]] + c, np.ones(100), 1.0)
    model = shifted(memory, np.zeros(1), most_doubt=10)
    assert model.query == pytest.approx([0, -c / b], abs=0.01)
    assert abs(a - b * lqr_gains(*np.hsplit(model.slopes, 2), np.ones(1), 0.3).item()) < 1


def test_the_regulator_of_an_integrator_has_the_golden_gain():
    one = np.ones((1, 1))  # P = 1 + P / (1 + P), and K = P / (1 + P).
    assert lqr_gains(one, one, np.ones(1), 1).item() == pytest.approx((5**0.5 - 1) / 2)


def test_the_set_point_shifts_no_further_than_the_memory_vouches_for():
    inputs = np.random.default_rng(0).uniform(-0.1, 0.1, (30, 2))
    memory = Memory(inputs, inputs @ [[1], [1]] - 0.8, np.ones(30), 1.0)
    wary, bold = (shifted(memory, np.zeros(1), doubt).query[1] for doubt in (2, 1000))
    assert 0.1 < wary < 0.6
    assert bold == pytest.approx(0.8, abs=0.15)


@pytest.mark.parametrize(
    ("name", "first", "more"), [("devilstick", 9, 400), ("helicopter", 300, 6200)]
)
def test_a_resumed_run_is_the_same_run(name, first, more, request):
    if name == "devilstick":
        request.getfixturevalue("uncompiled")
    whole = trained(name, steps=first + more)
    resumed = trained(name, steps=more, resume=trained(name, steps=first, out="runs").run_dir)
    np.testing.assert_equal(resumed.learned.arrays, whole.learned.arrays)
    np.testing.assert_equal(resumed.history, whole.history)


@pytest.mark.parametrize("name", ["devilstick", "helicopter"])
def test_it_is_filmed_and_drawn(name, request):
    if name == "devilstick":
        request.getfixturevalue("uncompiled")
    config, figure = configure(Launch(name)), Figure()
    learned = rollout(config, 0, trained(name, steps=500).learned)
    before, after = film(rollout(config, 0), 12, np.inf), film(learned, 12, np.inf)
    assert "The trial has failed." in [frame.reason for frame in before]
    assert all(frame.reason.startswith("above all") for frame in after[1:])
    assert len({frame.sketch.bounds for frame in before + after}) == 1
    config.rig.pictures(config.rig).draw_learned(figure, learned.agent)
    assert figure.axes


@pytest.mark.parametrize(
    "action",
    [
        0,
        None,
        "12",
        b"12",
        [1],
        [1, 2, 3],
        [[1], [2]],
        [1, [2]],
        [np.nan, 0],
        [0, np.inf],
        ["1", "2"],
        [True, False],
        [1j, 0],
        {0: 1, 1: 2},
        [10**400, 0],
    ],
    ids=lambda action: repr(action)[:20],
)
def test_what_is_not_an_action_is_refused(action):
    with pytest.raises(InputError, match="Give 2 finite numbers: impulse_n_s, offset_m"):
        configure(Launch("devilstick")).rig.checked(action)


@given(
    st.lists(st.integers(-9, 9), min_size=2, max_size=2), st.sampled_from([list, tuple, np.float32])
)
def test_an_action_may_be_any_sequence_of_numbers(numbers, kind):
    action = checked_controls(kind(numbers), "ab")
    assert (action, list(map(type, action))) == (tuple(numbers), [float, float])


def test_gymnasium_scales_the_hit_and_refuses_nan(uncompiled):
    quiet = {"world.impulse_noise": 0, "world.offset_noise_m": 0, "world.start_spread": 0}
    env = gymnasium.make("trundle.launch.gym:trundle/devilstick-v0", settings=quiet)
    start, hit = env.reset(seed=0)[0], steady_juggle(Body(), 0.3)[1]
    observed, reward, *_ = env.step(2 * np.divide(hit, [1, 0.25]) - 1)
    assert (observed, reward) == (pytest.approx(start, abs=1e-5), 1)
    with pytest.raises(InputError):
        env.step([np.nan, 0])


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("devilstick --set robot.mass_kg=1", "Raise robot.most_impulse_n_s"),
        ("devilstick --set world.throw_s=0.1", "lengthen world.throw_s"),
        ("devilstick --set robot.reach_m=0.1", "Raise robot.reach_m"),
        ("devilstick --set controller.memory_hits=100001", "100"),
        ("helicopter --set world.pattern=loop", "circle"),
        ("helicopter --set world.wind_m_per_s=6", "wind_m_per_s"),
        ("helicopter --backend bullet", "only in fast"),
    ],
)
def test_bad_input_is_refused_with_its_remedy(trundle, arguments, remedy):
    done = trundle("train", *arguments.split())
    assert done.returncode == 2
    assert remedy in " ".join(done.stderr.split())
