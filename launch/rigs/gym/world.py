"""Someone else's environment, as a world for our control loop."""

import weakref
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete, Space

from trundle.launch.rigs.gym.axes import numbers_of
from trundle.robot.arrays import Floats
from trundle.robot.errors import InputError

NO_ACTION = -1
MOST_ACTIONS = 1000
MOST_REPLAYED = 100_000  # Steps. A run that is resumed deeper in an episode begins another.
SEED, STEPS = range(2)


class Reading(NamedTuple):
    numbers: Floats  # The environment's observation, flattened.
    action: int
    reward: float
    terminated: bool
    truncated: bool


class GymWorld:
    """An environment cannot be saved, so a checkpoint holds the episode's seed and actions."""

    def __init__(self, env: gymnasium.Env[Any, Any], rng: np.random.Generator) -> None:
        weakref.finalize(self, env.close)
        self._env, self._rng = env, rng
        self._observed, self._actions = env.observation_space, actions_of(env.action_space)
        self._episode, self._taken = np.zeros(2, np.int64), np.zeros(MOST_REPLAYED, np.uint16)
        self.state = {"episode": self._episode, "taken": self._taken}
        self._seed = self._steps = 0
        self._reading: Reading

    def reset(self) -> Reading:
        return self._begin(int(self._rng.integers(2**31)))

    def step(self, action: int) -> Reading:
        if not 0 <= action < len(self._actions):
            raise InputError(f"{action} is not an action of this environment.")
        observation, reward, terminated, truncated, _ = self._env.step(self._actions[action])
        if self._steps < MOST_REPLAYED:
            self._taken[self._steps] = action
        self._episode[STEPS] = self._steps = self._steps + 1
        return self._sense(observation, action, float(reward), bool(terminated), bool(truncated))

    def read(self) -> Reading:
        seed, steps = self._episode.tolist()
        if (seed, steps) != (self._seed, self._steps):  # A checkpoint has been restored.
            self._replay(seed, steps)
        return self._reading

    def measures(self) -> tuple[float]:
        return (float(self._reading.terminated),)

    def _begin(self, seed: int) -> Reading:
        self._seed, self._steps = self._episode[:] = seed, 0
        return self._sense(self._env.reset(seed=seed)[0], NO_ACTION, 0.0, False, False)

    def _replay(self, seed: int, steps: int) -> None:
        self._begin(seed)
        for action in self._taken[: steps if steps <= MOST_REPLAYED else 0].tolist():
            reading = self.step(action)
            if reading.terminated or reading.truncated:  # This one does not repeat with its seed.
                self._begin(seed)
                break

    def _sense(self, observation: Any, *rest: Any) -> Reading:
        self._reading = Reading(np.array(numbers_of(observation, self._observed), float), *rest)
        return self._reading


def actions_of(space: Space[Any]) -> list[Any]:
    """Return the environment's own action for each of our numbers."""
    if not isinstance(space, Discrete | MultiDiscrete):
        raise InputError(
            f"its actions are {space}, and these learners choose among a few. Wrap it to take "
            "Discrete actions, as gymnasium.wrappers.DiscretizeAction does."
        )
    counts = np.asarray(space.n if isinstance(space, Discrete) else space.nvec)
    if counts.prod(dtype=float) > MOST_ACTIONS:
        raise InputError(f"it has over {MOST_ACTIONS:,} actions. Wrap it to offer fewer.")
    if isinstance(space, Discrete):
        return [int(space.start) + number for number in range(space.n)]
    return [
        space.start + np.array(choice, space.dtype).reshape(space.shape)
        for choice in np.ndindex(*counts.ravel())
    ]
