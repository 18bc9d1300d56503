"""Someone else's environment, as a rig: `gym:FrozenLake-v1`."""

from collections.abc import Collection, Mapping
from contextlib import closing, suppress
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from trundle.controllers.contract import Problem, Recipe
from trundle.launch.gym.env import RigEnv
from trundle.launch.rigs.gym.arguments import arguments_of, find_spec
from trundle.launch.rigs.gym.axes import axes_of
from trundle.launch.rigs.gym.learners import STEPS, controllers_for
from trundle.launch.rigs.gym.task import USUAL_BOXES, GymTask, TaskSettings
from trundle.launch.rigs.gym.world import GymWorld, actions_of
from trundle.launch.rigs.rig import Outcome, Rig
from trundle.robot.errors import InputError
from trundle.robot.settings import Settings

TRIAL_STEPS = 1000  # For an environment with no time limit of its own.
USUAL_FPS = 10


class GymRig(Rig):
    """`[world]` holds the environment's own arguments, and `train.trial_steps` its time limit."""

    name = "gym"
    spec: ClassVar[EnvSpec]
    spellings: ClassVar[Mapping[str, str]]
    controllers = controllers_for(USUAL_BOXES)
    scored_trials = 1000
    measures = ("terminated",)
    outcomes = (Outcome("score", "mean return", "reward", "trials"),)

    def __init__(self, body: Settings, world: Settings) -> None:
        super().__init__(body, world)
        with closing(self._made(tried=False)) as env:
            try:
                self.actions = tuple(map(str, actions_of(env.action_space)))
                self._axes = list(axes_of(env.observation_space))
            except InputError as error:
                raise self._unfit(error) from None
            self._decision_s: float = 1 / (env.metadata.get("render_fps") or USUAL_FPS)
        self.task = Recipe(TaskSettings, self._task)
        self.training = {"steps": STEPS, "trial_steps": self.spec.max_episode_steps or TRIAL_STEPS}
        states = USUAL_BOXES
        with suppress(InputError):  # The user's own edges may mend that.
            states = GymTask(self._axes, len(self.actions), TaskSettings()).states
        self.controllers = controllers_for(states * len(self.actions))

    def decision_s(self) -> float:
        return self._decision_s

    def model(self, rng: np.random.Generator) -> GymWorld:
        return GymWorld(self._made(tried=True), rng)

    def meaning(self) -> dict[str, Any]:
        bounds = [f"{axis.low:g} to {axis.high:g}" for axis in self._axes]
        return {"environment": self.spec.id, "observations": bounds, "actions": list(self.actions)}

    def _made(self, tried: bool) -> gymnasium.Env[Any, Any]:
        """Make the environment. If `tried`, reset it too: many notice a bad argument only then."""
        given = self.world.model_dump(exclude_unset=True)
        arguments = {self.spellings[key]: value for key, value in given.items()}
        try:
            env = gymnasium.make(self.spec, -1, disable_env_checker=True, **arguments)
            if isinstance(env.unwrapped, RigEnv) and env.unwrapped.config.launch.on_hardware:
                raise InputError("it is a real robot. Train its launch file, with --port.")
            if tried:
                env.reset(seed=0)
        except InputError as error:
            raise self._unfit(error) from None
        except Exception as error:  # Other people's code, which may raise anything.
            cause = f"{type(error).__name__}: {str(error).rstrip('.')}"
            remedy = " Check its arguments under [world]." if given else ""
            raise InputError(f"cannot make {self.spec.id}: {cause}.{remedy}") from None
        return env

    def _task(self, body: Any, settings: TaskSettings, plug_in: object) -> tuple[GymTask, Problem]:
        try:
            task = GymTask(self._axes, len(self.actions), settings)
        except InputError as error:
            raise self._unfit(error) from None
        return task, Problem(len(self.actions), task.states, (), body)

    def _unfit(self, reason: InputError) -> InputError:
        return InputError(f"{self.spec.id} does not fit: {reason}")


def gym_rig(name: str, given: Collection[str]) -> type[GymRig]:
    """Return the rig of a registered id. `given` are the keys that the user set under `[world]`."""
    spec = find_spec(name)
    settings, spellings = arguments_of(spec, given)
    members = {"spec": spec, "spellings": spellings, "world_settings": settings}
    return type("GymRig", (GymRig,), members)
