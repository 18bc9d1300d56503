"""`gymnasium.make_vec`, against Gymnasium's own batch and against our single environments."""

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import SyncVectorEnv

from trundle.launch.gym.vector import BatchEnv
from trundle.robot import InputError


def test_compiled_cart_poles_move_end_and_restart_as_gymnasiums_do():
    settings = {"robot.pole_mass_kg": 0.1}
    ours = gymnasium.make_vec("trundle/cartpole-classic-v0", 7, settings=settings)
    theirs, pushes = gymnasium.make_vec("CartPole-v1", 7), np.random.default_rng(0)
    theirs.reset()
    observed, _ = ours.reset(seed=0)
    assert isinstance(ours, BatchEnv)
    assert len(np.unique(observed, axis=0)) == 7
    restarting, steps, endings = np.zeros(7, bool), np.zeros(7), 0
    for _ in range(100):
        theirs.unwrapped.state, push = observed.T.astype(float), pushes.integers(2, size=7)
        (observed, reward, ended, cut, info), expected = ours.step(push), theirs.step(push)
        assert observed[~restarting] == pytest.approx(expected[0][~restarting], abs=1e-4)
        assert (abs(observed[restarting]) <= 0.05).all()
        assert (ended.tolist(), reward.tolist()) == (expected[2].tolist(), (-1.0 * ended).tolist())
        steps, restarting = np.where(restarting, 0, steps + 1), ended
        assert not cut.any()
        assert bool(info) == ended.any()
        if info:
            assert (info["_steps"] == ended).all()
            assert (info["steps"][ended] == steps[ended]).all()
            assert info["end_offset_m"][ended] == pytest.approx(abs(observed[ended, 0]))
        endings += ended.sum()
    assert endings > 14


@pytest.mark.parametrize("name", ["pusher-kit", "stumpy", "gridworld", "devilstick", "helicopter"])
def test_a_batch_of_one_is_the_single_environment(name, uncompiled):
    made = {"id": f"trundle/{name}-v0", "settings": {"train.trial_steps": 6}}
    batch = gymnasium.make_vec(**made)
    single = gymnasium.make_vec(**made, vectorization_mode="sync")
    assert isinstance(batch, BatchEnv)
    assert batch.reset(seed=3)[0].tolist() == single.reset(seed=3)[0].tolist()
    batch.action_space.seed(0)
    for _ in range(15):
        actions = batch.action_space.sample()
        ours = batch.step(actions)
        np.testing.assert_equal(ours, single.step(actions))
        assert ours[0] in batch.observation_space


def test_a_room_is_not_disturbed_by_the_others_in_its_batch(uncompiled):
    batch, alone = gymnasium.make_vec("trundle/pusher-v0", 3), gymnasium.make("trundle/pusher-v0")
    batch.reset(seed=1)
    alone.reset(seed=1)
    for moves in np.random.default_rng(0).choice([0, 0, 0, 1, 4], (40, 3)):
        observed, rewards, *_ = batch.step(moves)
        expected, reward, *_ = alone.step(moves[0])
        assert (observed[0].tolist(), rewards[0]) == (expected.tolist(), reward)


@pytest.mark.parametrize("actions", [[0, 2], [-1, 0], [0.5, 1], [0], 1, None, [[0], [0, 1]]])
def test_bad_actions_are_refused_before_any_episode_moves(actions, uncompiled):
    tried, spared = (gymnasium.make_vec("trundle/cartpole-v0", 2) for _ in range(2))
    with pytest.raises(ResetNeeded):
        tried.step([0, 0])
    tried.reset(seed=0)
    spared.reset(seed=0)
    with pytest.raises(InputError, match="2 integers from 0 to 1"):
        tried.step(actions)
    np.testing.assert_equal(tried.step([1, 0]), spared.step([1, 0]))


@pytest.mark.parametrize("name", ["menace", "backgammon", "pusher-mock"])
def test_games_and_robots_are_stepped_one_by_one(name, uncompiled):
    envs = gymnasium.make_vec(f"trundle/{name}-v0", 2)
    assert isinstance(envs, SyncVectorEnv)
    envs.reset(seed=0)
    assert envs.step([0, 1])[0] in envs.observation_space
    envs.close()


def test_rooms_that_are_never_laid_out_again_still_differ(uncompiled):
    rooms = gymnasium.make_vec("trundle/pusher-v0", 4, settings={"world.resets": "never"})
    assert len(np.unique(rooms.reset(seed=0)[0], axis=0)) == 4


def test_one_real_robot_is_not_many():
    with pytest.raises(InputError, match="num_envs=1"):
        gymnasium.make_vec("trundle/pusher-kit-serial-v0", 2, port="a real port", yes=True)


@pytest.mark.parametrize("count", [0, 1.5, 10**7])
def test_a_senseless_number_of_environments_is_refused(count):
    with pytest.raises(InputError, match="num_envs"):
        gymnasium.make_vec("trundle/cartpole-v0", count)
