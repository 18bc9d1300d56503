"""The pusher's task and learners, as plain Python on scripted readings."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trundle.controllers import Transition
from trundle.controllers.pusher.additive import ADDITIVE
from trundle.controllers.pusher.states import STATES, hamming_neighbours, state_of
from trundle.controllers.pusher.tables import MONOLITHIC, Q
from trundle.controllers.pusher.task import TASK
from trundle.launch import Launch, train
from trundle.launch.config.config import configure
from trundle.robot import InputError
from trundle.robot.pusher import Body, Move, Reading

UNWEDGER, PUSHER, FINDER = range(3)


def reading(gates="........", bump=False, stuck=False, action=Move.FORWARD):
    near, far = (sum((gate == on) << i for i, gate in enumerate(gates)) for on in "NF")
    return Reading((1.0,) * 8, near, far, bump, stuck, int(action), 0.0)


def transitions(*readings, **settings):
    task, _ = TASK.build(Body(), TASK.settings(**settings), None)
    task.begin(readings[0])
    before = task.observe(readings[0])
    for after in readings[1:]:
        reward, failed = task.judge(before, after)
        yield Transition(before, after.action, reward, task.observe(after), failed)
        before = task.observe(after)


def build(recipe, **settings):
    _, problem = TASK.build(Body(), TASK.settings(), None)
    return recipe.build(problem, np.random.default_rng(0), recipe.settings(**settings))


def test_priority_and_persistence():
    script = [
        reading(),
        reading(bump=True, stuck=True),
        *[reading(bump=True)] * 2,
        *[reading()] * 7,
    ]
    in_control = [step.after.behaviour for step in transitions(*script)]
    assert in_control == [UNWEDGER] * 6 + [PUSHER] * 2 + [FINDER] * 2


AHEAD, WIDE = "...N....", "..NNNN.."


@pytest.mark.parametrize(
    ("before", "after", "repaired", "literal"),
    [
        (reading(), reading(), (1, 0, 0), (1, 0, -1)),
        (reading(), reading(AHEAD), (1, 0, 3), (1, 0, -1)),
        (reading(AHEAD), reading(action=Move.LEFT_22), (0, 0, -1), (1, 0, -1)),
        (reading(WIDE), reading(WIDE, action=Move.LEFT_22), (0, 0, 0), (1, 0, 3)),
        (reading(WIDE, True), reading(WIDE, True), (1, 1, 3), (1, 1, 3)),
        (reading(WIDE, True), reading(WIDE, True, True), (-3, 0, 0), (-3, 1, 3)),
        (reading(WIDE, True), reading(action=Move.LEFT_45), (0, -3, -1), (1, -3, -1)),
    ],
)
def test_rewards_in_both_wordings(before, after, repaired, literal):
    assert next(transitions(before, after)).after.rewards == repaired
    assert next(transitions(before, after, rewards="literal")).after.rewards == literal


def test_states_are_numbered_without_gaps_and_neighbours_lie_within_distance_2():
    readings = [
        reading(gates, bump, stuck)
        for *gates, bump, stuck in product(*[".FN"] * 8, (False, True), (False, True))
    ]
    readings.sort(key=state_of)
    assert [state_of(r) for r in readings] == list(range(STATES))
    bits = np.array([[*r.far, *r.near, r.bump, r.stuck] for r in readings])
    similar, starts = hamming_neighbours()
    for state in [0, STATES - 1, *np.random.default_rng(0).integers(STATES, size=50)]:
        distance = (bits != bits[state]) @ ([1] * 8 + [2] * 8 + [5, 5])
        neighbours = similar[starts[state] : starts[state + 1]]
        assert sorted(neighbours) == np.flatnonzero(distance <= 2).tolist()


def test_the_behaviour_in_control_is_paid_for_the_step_that_ends_its_turn():
    controller = build(Q, alpha=1)
    before, after = reading(AHEAD), reading(WIDE, bump=True)
    controller.learn(next(transitions(before, after)))
    q = controller.learner.store.q
    assert np.argwhere(q).tolist() == [[FINDER * STATES + state_of(before), Move.FORWARD]]
    assert q.sum() == 3


def test_the_monolithic_learner_is_paid_only_for_a_push():
    controller = build(MONOLITHIC, alpha=1, gamma=0, hamming=False)
    touching, jammed = reading(WIDE, bump=True), reading(WIDE, bump=True, stuck=True)
    paid = []
    for step in transitions(reading(WIDE), touching, touching, jammed):
        controller.learn(step)
        paid.append(controller.learner.store.q.sum())
    assert paid == [0, 1, 0]


def test_a_state_outside_the_table_is_refused():
    observation = next(transitions(reading(), reading())).after
    for state in (-1, STATES):
        with pytest.raises(InputError, match="outside"):
            build(Q).act(observation._replace(state=state), True)


sensed = st.tuples(st.text(".FN", min_size=8, max_size=8), st.booleans(), st.booleans())
MIRRORED = [Move.FORWARD, Move.RIGHT_22, Move.LEFT_22, Move.RIGHT_45, Move.LEFT_45]


@given(st.lists(st.tuples(sensed, st.sampled_from(Move)), min_size=2, max_size=4))
def test_the_additive_learner_draws_the_same_lesson_from_a_mirrored_history(history):
    seen = [reading(*senses, move) for senses, move in history]
    mirrored = [reading(g[::-1], *rest, MIRRORED[move]) for (g, *rest), move in history]
    tables = []
    for script in (seen, mirrored):
        controller = build(ADDITIVE, replays=0, alpha=1e-4, prune=False)
        for step in transitions(*script):
            controller.learn(step)
        tables.append(controller.learner.learner.learner.store.table.q)
    assert tables[0] == pytest.approx(tables[1], abs=1e-7)


def test_the_additive_learner_neither_undoes_a_turn_nor_rams_on():
    controller = build(ADDITIVE, forward_value=0)
    for after, never in [
        (reading(action=Move.LEFT_45), Move.RIGHT_45),
        (reading(stuck=True), Move.FORWARD),
    ]:
        observation = next(transitions(reading(), after)).after
        assert {controller.act(observation, True) for _ in range(100)} == set(Move) - {never}


def test_an_untrained_additive_learner_drives_forward_into_the_unknown():
    observation = next(transitions(reading(), reading(AHEAD))).after
    assert build(ADDITIVE).act(observation, False) == Move.FORWARD


def silent(heard, *sonars):
    return heard._replace(ranges_m=tuple(math.inf if n in sonars else 1.0 for n in range(8)))


@pytest.mark.parametrize(
    ("hold_near", "seen", "paid"),
    [
        (True, ["...N....", "...N....", "...NN... BUMP", "....N...", "........"], [3, 0, 3, 0, -1]),
        (False, [*["........"] * 2, "........ BUMP", *["........"] * 2], [-1, 0, 0, 0, 0]),
    ],
)
def test_a_box_in_the_blind_zone_stays_near_until_the_sonar_hears_past_it(hold_near, seen, paid):
    turn = reading(action=Move.LEFT_22)
    script = [
        reading(AHEAD),
        silent(reading(), 0, 3),  # Sonar 0 had nothing NEAR, so its silence means nothing.
        silent(turn, 3),
        silent(reading(bump=True), 3, 4),
        silent(turn, 4),
        turn,
    ]
    steps = list(transitions(*script, hold_near=hold_near))
    assert [str(step.after.reading) for step in steps] == seen
    assert [step.after.state for step in steps] == [state_of(step.after.reading) for step in steps]
    assert [step.after.rewards[FINDER] for step in steps] == paid


def with_blind_zone(blind_m, **task):
    return Launch("pusher", settings={"world.sonar_blind_m": blind_m, "task": task})


@pytest.mark.parametrize(("blind_m", "other_m", "held"), [(0, 0.2, False), ([0, 0.2], 0, True)])
def test_near_is_held_for_a_blind_zone_and_then_wherever_the_policy_goes(
    blind_m, other_m, held, uncompiled
):
    launch = with_blind_zone(blind_m)
    assert configure(launch).task.settings.hold_near == held
    policy = train(launch, steps=1, trials=0, out=None).learned
    assert configure(with_blind_zone(other_m), policy).task.settings.hold_near == held
    with pytest.raises(InputError, match=r"task\.hold_near"):
        configure(with_blind_zone(blind_m, hold_near=not held), policy)
