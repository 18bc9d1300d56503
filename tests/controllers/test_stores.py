"""The stores that generalise, against worked examples, scipy and value iteration."""

from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

from trundle.controllers import Numbered
from trundle.controllers.cartpole.fine_grid import Reversed, fine_space, fine_state
from trundle.controllers.cartpole.task import TaskSettings
from trundle.controllers.learning.learner import Step
from trundle.controllers.learning.stores import rankings
from trundle.controllers.learning.stores.clusters import ClusteringSettings
from trundle.controllers.learning.stores.hierarchy import HierarchicalSettings
from trundle.controllers.learning.stores.neighbours import NeighboursSettings
from trundle.controllers.learning.stores.neural import NetworkSettings
from trundle.controllers.learning.stores.tree import TreeSettings
from trundle.controllers.pusher.bits import bits
from trundle.controllers.pusher.states import STATES, state_of
from trundle.controllers.pusher.thrift import LAST_MOVES
from trundle.robot import InputError, cartpole, pusher

CORNERS = [(0, 0), (0, 1), (1, 0), (1, 1)]


class Listed(NamedTuple):
    """A space whose states are the rows of `points`, and then those again for each copy."""

    points: np.ndarray
    importance: np.ndarray
    copies: int
    rest: float = 0.5

    def locate(self, state):
        copy, row = divmod(state, len(self.points))
        return copy, self.points[row].copy()


def space_of(points, copies=1):
    points = np.array(points, float)
    return Listed(points, np.ones(points.shape[1]), copies)


def store_of(kind, points, actions=1, **chosen):
    return kind(**chosen).store(space_of(points), actions, np.random.default_rng(0))


@pytest.mark.parametrize(
    "chosen",
    [
        NetworkSettings(gamma=0.5, alpha=0.01, batch=16, gain=2),
        NeighboursSettings(gamma=0.5, alpha=1, spacing=0.5, blur=0.1, neighbours=2),
        TreeSettings(gamma=0.5, alpha=0.5, rate="constant", trunk=0, significance=3),
        ClusteringSettings(gamma=0.5, alpha=0.5, doubt=0, merge_distance=0.5),
        HierarchicalSettings(gamma=0.5, alpha=1, rate="constant", levels=3),
    ],
    ids=lambda chosen: type(chosen).__name__,
)
def test_each_finds_the_values_that_value_iteration_finds_for_each_behaviour(chosen):
    rng = np.random.default_rng(0)
    leads_to = rng.integers(4, size=(8, 2)) + 4 * (np.arange(8) // 4)[:, None]
    reward, best = rng.normal(size=(8, 2)), np.zeros((8, 2))
    for _ in range(40):
        best = reward + 0.5 * best[leads_to].max(axis=2)
    learner = chosen.learner_in(space_of(CORNERS, copies=2), 2, rng)
    for state, action in list(np.ndindex(8, 2)) * 120:
        learner.update(Step(state, action, reward[state, action], leads_to[state, action], False))
    store = getattr(learner, "learner", learner).store
    assert np.array([store.values(s).copy() for s in range(8)]) == pytest.approx(best, abs=0.1)


def kd_tree_mean(store, point):
    examples = store.examples[0, :, : store.held[0]].T
    ranks = range(1, min(len(store.shares), len(examples)) + 1)
    distances, nearest = KDTree(examples).query(point, ranks)
    weights = 1 / (distances**2 + store.blur**2)
    return pytest.approx(np.average(store.example_values[0, nearest, 0], weights=weights))


@settings(max_examples=15)
@given(seed=st.integers(0, 1000), k=st.integers(1, 25))
def test_neighbours_interpolates_between_those_that_a_kd_tree_finds(seed, k):
    rng = np.random.default_rng(seed)
    points = rng.random((21, 3))
    store = store_of(NeighboursSettings, points, neighbours=k, spacing=0, blur=0.2)
    for state in range(20):
        store.move(state, 0, rng.normal())
    assert np.array_equal(store.examples[0, :, :20].T, points[:20])
    assert store.values(20)[0] == kd_tree_mean(store, points[20])


def test_states_that_come_again_find_the_newer_examples_in_a_crowded_table(monkeypatch):
    for name, size in ("ROWS", 11), ("SPARE_ROW", 11), ("MOST_STATES", 9):
        monkeypatch.setattr(rankings, name, size)
    rng = np.random.default_rng(0)
    points = rng.random((30, 3))
    store = store_of(NeighboursSettings, points, neighbours=3, spacing=0)
    for moved, asked in rng.integers(30, size=(60, 2)):
        store.move(moved, 0, rng.normal())
        for state in 0, asked:
            assert store.values(state)[0] == kd_tree_mean(store, points[state])


@pytest.mark.parametrize("own", [[], range(12)], ids=["frozen", "after learning"])
def test_neighbours_are_found_among_the_examples_that_were_loaded_last(own):
    rng = np.random.default_rng(0)
    points = rng.random((12, 3))

    def taught(states):
        store = store_of(NeighboursSettings, points, neighbours=2, spacing=0)
        for state in states:
            store.move(state, 0, rng.normal())
        return store

    store = taught(own)
    for other in taught(range(6)), taught(range(6, 12)):
        for name in "examples", "example_values", "held":
            getattr(store, name)[:] = getattr(other, name)
        assert [store.values(s)[0] for s in range(12)] == [kd_tree_mean(other, p) for p in points]
    store.move(0, 0, 1.0)
    assert [store.values(s)[0] for s in range(12)] == [kd_tree_mean(store, p) for p in points]


def test_a_full_memory_keeps_its_examples_and_the_nearest_learns_on():
    chosen = {"examples": 2, "neighbours": 1, "spacing": 0.1, "alpha": 1}
    store = store_of(NeighboursSettings, [[0], [0.05], [0.6], [1]], **chosen)
    for state in range(4):
        store.move(state, 0, state)
    assert store.examples.ravel().tolist() == [0, 0.6]
    assert [store.values(state)[0] for state in range(4)] == [1, 1, 3, 3]


def test_a_cluster_holds_bit_probabilities_and_values_are_weighted_by_them():
    store = store_of(ClusteringSettings, CORNERS, value_gap=3, least_match=0.05, merge_distance=0)
    for state, value in (3, 1.0), (3, 2.0), (2, 3.0), (0, 9.0):
        store.move(state, 0, value)
    assert store.centres[0, :, :2] == pytest.approx(np.transpose([(1, 2 / 3), (0, 0)]))
    first, second = 1 * (1 / 3), 0.1 * 1  # P of (1, 0), where a bit never seen has the doubt.
    assert store.values(2)[0] == pytest.approx((first * 2 + second * 9) / (first + second))


@pytest.mark.parametrize(
    ("chosen", "last", "values", "members"),
    [
        ({}, 2.0, [1, 2], [2, 1]),
        ({"merge_distance": 1.1}, 2.0, [4 / 3], [3]),
        ({"merge_distance": 1.1}, 7.0, [1, 7], [2, 1]),
        ({"clusters": 1}, 7.0, [3], [3]),
    ],
    ids=["apart", "merged", "unlike in value", "full"],
)
def test_clusters_start_merge_and_fill_up(chosen, last, values, members):
    store = store_of(ClusteringSettings, CORNERS, doubt=0, **chosen)
    for state, value in (0, 1.0), (0, 1.0), (1, last):
        store.move(state, 0, value)
    assert store.cluster_values[0, : store.held[0]] == pytest.approx(values)
    assert store.members[0, : store.held[0]].tolist() == members


@pytest.mark.parametrize(("splits", "values"), [(9, [0, 0, 1, 0]), (1, [0, 0, 0.5, 0.5])])
def test_a_tree_splits_only_the_axis_that_matters_until_it_is_full(splits, values):
    rng = np.random.default_rng(0)
    points = np.vstack([[(0.5, y, 0.5) for y in (0.1, 0.4, 0.6, 0.9)], rng.random((1500, 3))])
    store = store_of(TreeSettings, points, trunk=0, splits=splits, alpha=1, k=1)
    for state, (_, y, _) in enumerate(points):
        store.move(state, 0, (0.5 <= y < 0.75) + rng.normal(0, 0.1))
    assert store.split_axis[store.first_child > 0].tolist() == [1] * min(splits, 2)
    assert [store.values(state)[0] for state in range(4)] == pytest.approx(values, abs=0.08)


def test_a_hierarchy_shares_an_update_by_the_levels_that_two_states_share():
    store = store_of(HierarchicalSettings, [[0.1], [0.2], [0.3], [0.9]], levels=4, alpha=1)
    store.move(0, 0, 4.0)
    assert [store.values(state)[0] for state in range(4)] == [4, 3, 2, 1]


@pytest.mark.parametrize("ruin", [np.nan, 1e3, 0], ids=["NaN", "huge", "dead"])
def test_a_diverged_network_goes_back_to_weights_that_it_had_learned(ruin):
    rng = np.random.default_rng(0)
    learner = NetworkSettings(alpha=0.01).learner_in(space_of(CORNERS), 1, rng)
    store = learner.learner.store

    def fail(times):
        for _ in range(times):
            learner.update(Step(0, 0, -1.0, 0, True))

    fail(1100)
    store.network.weights[:] = ruin
    store.adam.mean_gradient[:] = store.gradient[:] = 0
    with pytest.raises(InputError, match="diverged"):
        fail(1000)
    fail(20)  # No NaN is left in the batch or in Adam.
    assert store.values(0)[0] == pytest.approx(-1, abs=0.05)


@given(st.tuples(*4 * [st.floats(-1e6, 1e6)]) | st.tuples(*4 * [st.floats(-0.2, 0.2)]))
def test_a_reading_and_its_mirror_image_survive_being_numbered(numbers):
    numbering, (x, velocity, angle, rate) = fine_state(TaskSettings()), numbers
    state = numbering.number(Numbered(cartpole.Reading(*numbers, 0), 0))
    image = Reversed(numbering.states - 1).of(Step(state, 0, 0.0, state, False))
    expected = np.clip([angle, rate, velocity, x] / numbering.spans, -1, 1)
    assert int(float(state)) == state  # As replay keeps it.
    assert 2 * fine_space().locate(state)[1] - 1 == pytest.approx(expected, abs=2e-4)
    assert 2 * fine_space().locate(image.state)[1] - 1 == pytest.approx(-expected, abs=2e-4)
    assert image.action == 1


def test_the_pushers_point_is_its_bits():
    reading = pusher.Reading((), 0b0000_1000, 0b1000_0000, False, True, pusher.Move.RIGHT_45, 0.0)
    copy, point = bits(3).locate(state_of(reading) + STATES * (reading.action + 1 + 2 * LAST_MOVES))
    assert (copy, np.flatnonzero(point).tolist()) == (2, [1, 2, 17, 19])
