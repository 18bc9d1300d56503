"""What `gymnasium.make_vec` returns for a rig."""

from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space

from trundle.launch.gym.batch import Batch, batch
from trundle.launch.gym.env import Info, RigEnv
from trundle.launch.gym.hookup import Hookup
from trundle.robot.errors import InputError
from trundle.robot.kernel import compiles, native

MOST_ENVS = 100_000


def vector_env(num_envs: int, **arguments: Any) -> VectorEnv[Any, Any, Any]:
    """Return a compiled batch where one will do, and otherwise step a `RigEnv` for each."""
    if not (isinstance(num_envs, Integral) and 1 <= num_envs <= MOST_ENVS):
        raise InputError(f"num_envs is {num_envs}. Give a whole number from 1 to {MOST_ENVS:,}.")
    single = RigEnv(**arguments)
    if num_envs > 1 and single.config.launch.on_hardware:
        raise InputError(f"there is one robot on {single.config.launch.port}. Give num_envs=1.")
    if _batchable(single):
        return BatchEnv(single, num_envs)
    return SyncVectorEnv([partial(RigEnv, **arguments)] * num_envs)


def _batchable(single: RigEnv) -> bool:
    config, adapter = single.config, single.adapter
    if config.launch.backend != "fast" or single.render_mode or adapter.game:
        return False
    if config.rig.runs_down(on_hardware=False):  # Every copy would keep the one first layout.
        return False
    return compiles(adapter.episode(Hookup(config, 0).world))


class BatchEnv(VectorEnv[Any, Any, Any]):
    """Episodes of one fast model. They draw from one random stream, so `reset` takes one seed."""

    metadata: Info = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, single: RigEnv, num_envs: int) -> None:
        self.num_envs = num_envs
        self.single_action_space = single.action_space
        self.single_observation_space = single.observation_space
        self.action_space = batch_space(single.action_space, num_envs)
        self.observation_space = batch_space(single.observation_space, num_envs)
        self._config, self._adapter = single.config, single.adapter
        self._batch: Batch | None = None
        self._compiled: Batch

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        if options:
            raise InputError('a batch takes no options. Give vectorization_mode="sync" for those.')
        super().reset(seed=seed)
        if self._batch is None or seed is not None:
            seed = int(self.np_random.integers(2**63)) if seed is None else seed
            episode = self._adapter.episode(Hookup(self._config, seed).world)
            blank = np.zeros(self.action_space.shape or (), int)
            self._batch = batch(episode, self._checked(blank))
            self._compiled = native(self._batch)
        self._compiled.reset()
        return self._observed(self._batch), {}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        if (rows := self._batch) is None:
            raise ResetNeeded("no episode is under way. Call reset() first.")
        rows.actions[:] = self._checked(actions)
        info = self._outcomes(rows) if self._compiled.step() else {}
        ends = rows.terminated.copy(), rows.truncated.copy()
        return self._observed(rows), rows.rewards.copy(), *ends, info

    def _checked(self, actions: Any) -> Any:
        return self._adapter.actions.checked_batch(actions, self.num_envs)

    def _observed(self, rows: Batch) -> Any:
        return rows.observations.reshape(self.observation_space.shape or ()).copy()

    def _outcomes(self, rows: Batch) -> Info:
        """Return what the episodes came to. As in Gymnasium, `_KEY` says whose `KEY` counts."""
        columns = dict(zip(self._config.rig.measures, rows.measures.T, strict=False))
        info = {}
        for key, column in (columns | {"steps": rows.steps}).items():
            info[key], info[f"_{key}"] = column.copy(), rows.ended.copy()
        return info
