"""TD-Gammon against the textbook's dense inputs and eligibility traces, written out in NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from trundle.controllers.backgammon import td
from trundle.controllers.backgammon.baselines import Heuristic
from trundle.controllers.backgammon.features import in_contact, pips, prime, shots
from trundle.controllers.backgammon.network import sigmoid
from trundle.controllers.contract import Ending, Transition
from trundle.sim.games.backgammon.game import game
from trundle.sim.games.backgammon.notation import written
from trundle.sim.games.backgammon.rules import OPENING


def player(**settings):
    return td.TD.build(None, np.random.default_rng(0), td.TDSettings(hidden_units=3, **settings))


@pytest.fixture(scope="module")
def transitions():
    world, rng, steps = game(np.random.default_rng(3)), np.random.default_rng(0), []
    before = world.reset()
    while not before.points:
        after = world.step(int(rng.integers(len(before.afterstates))))
        steps.append(Transition(before, after.action, after.points, after, bool(after.points)))
        before = after
    return steps


def dense(board, colour):
    n = board[:, 1:25, None].astype(float)
    points = np.concatenate([n >= 1, n >= 2, n >= 3, np.maximum(n - 3, 0) / 2], axis=2)
    return np.concatenate([points.ravel(), board[:, 25] / 2, board[:, 0] / 15, np.eye(2)[colour]])


def test_judging_a_play_by_its_changes_agrees_with_the_198_dense_inputs(transitions):
    network = player().network
    assert network.hidden_weights.shape == (198, 3)
    for before, action, *_ in transitions:
        after = before.afterstates[action]
        hidden = expit(dense(after, before.player) @ network.hidden_weights)
        network.look_at(before.board, before.player)
        found = network.chances_after(before.board, after)
        assert found == pytest.approx(expit(network.output_weights @ hidden), abs=1e-5)


def test_features_change_the_judgement_alike_by_both_routes(transitions):
    network, (before, action, *_) = player(features=True).network, transitions[20]
    after = before.afterstates[action]
    network.look_at(before.board, before.player)
    found = network.chances_after(before.board, after)
    assert found == pytest.approx(network.chances(after, before.player)[0], abs=1e-6)
    network.hidden_weights[198:] = 0
    assert found != pytest.approx(network.chances(after, before.player)[0], abs=1e-4)


@pytest.mark.parametrize(("decay", "over"), [(0, True), (0.7, True), (1, True), (0.7, False)])
def test_the_forward_view_makes_the_changes_that_eligibility_traces_do(transitions, decay, over):
    steps = transitions[-8:] if over else transitions[20:28]
    learner = player(alpha=0.01, trace_decay=decay)
    live = learner.network.hidden_weights, learner.network.output_weights
    first, second = (weights.astype(float) for weights in live)

    def judged(step):
        """Return the last mover's chances, and their gradients by output and weight."""
        x = dense(step.before.afterstates[step.action], step.before.player)
        hidden = expit(x @ first)
        y = expit(second @ hidden)
        into_hidden = np.einsum("i,kh->kih", x, second * hidden * (1 - hidden))
        into_outputs = np.einsum("kj,h->kjh", np.eye(3), hidden)
        slopes = (y * (1 - y))[:, None, None] * np.concatenate([into_hidden, into_outputs], 1)
        if step.before.player == steps[-1].before.player:
            return y, slopes
        return np.array([1 - y[0], y[2], y[1]]), np.array([-slopes[0], slopes[2], slopes[1]])

    values, gradients = zip(*map(judged, steps), strict=True)
    result = [1, steps[-1].reward > 1, 0] if over else values[-1]
    traces = change = 0
    for value, next_value, gradient in zip(values, [*values[1:], result], gradients, strict=True):
        traces = decay * traces + gradient
        change += 0.01 * np.einsum("k,kih->ih", next_value - value, traces)

    for step in steps:
        learner.learn(step)
    learner.end_trial(Ending.FAILED if over else Ending.INTERRUPTED)
    learned = np.concatenate(live) - np.concatenate([first, second])
    assert np.linalg.norm(learned - change) < 0.03 * np.linalg.norm(change)
    assert learner.games[0] == over


def test_of_a_game_too_long_to_hold_it_learns_from_the_end(transitions, monkeypatch):
    monkeypatch.setattr(td, "MOST_TURNS", 5)
    learners = player(), player()
    for learner, steps in zip(learners, (transitions[-12:], transitions[-5:]), strict=True):
        for step in steps:
            learner.learn(step)
        learner.end_trial(Ending.FAILED)
    assert np.array_equal(*(learner.network.hidden_weights for learner in learners))


@given(st.floats(-20, 20, width=32) | st.floats(width=32, allow_nan=False))
def test_the_quick_sigmoid_is_the_logistic_function(x):
    assert sigmoid(np.float32(x)) == pytest.approx(expit(x), abs=1e-4)


def test_shots_at_a_lone_blot_are_those_of_the_players_table():
    def at(distance):
        board = np.zeros((2, 26), np.int8)
        board[0, 1 + distance] = board[1, 24] = 1
        return shots(board, 0)

    assert [at(n) for n in range(1, 13)] == [11, 12, 14, 15, 15, 17, 6, 6, 5, 3, 2, 3]


def test_shots_mind_blocks_and_the_bar():
    board = np.zeros((2, 26), np.int8)
    board[0, 6], board[1, 25] = 1, 1
    board[0, 3] = 2
    assert shots(board, 0) == 16  # Not 3-3.
    board[1, 25] = 2
    assert shots(board, 0) == 12  # A 6, or 2-2.


def test_the_opening_position_by_its_features():
    assert (pips(OPENING, 0), prime(OPENING, 0), in_contact(OPENING)) == (167, 1, True)


@pytest.mark.parametrize(
    ("dice", "book"), [((3, 1), "8/5 6/5"), ((4, 2), "8/4 6/4"), ((6, 1), "13/7 8/7")]
)
def test_the_heuristic_makes_the_book_s_opening_points(dice, book):
    world = game(np.random.default_rng(0))
    world.offer(*dice)
    turn = world.read()
    assert written(turn.board, dice, turn.afterstates)[Heuristic().act(turn, False)] == book
