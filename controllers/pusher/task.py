"""The box-pusher's task: its state, which behaviour has control, and what each one earned."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from pydantic import Field, field_validator

from trundle.controllers.contract import Problem, Recipe, Task
from trundle.controllers.pusher.behaviours import BEHAVIOURS, advanced
from trundle.controllers.pusher.blind_zone import holding_near
from trundle.controllers.pusher.states import STATES, state_of
from trundle.controllers.subsumption import Layer, layers
from trundle.robot.errors import unknown
from trundle.robot.kernel import part
from trundle.robot.pusher import Body, Move, Reading
from trundle.robot.settings import Settings


class Observation(NamedTuple):
    reading: Reading
    state: int  # The 18 bits, numbered without gaps.
    behaviour: int  # The one in control, by its place in `Problem.behaviours`.
    rewards: tuple[float, ...]  # What each behaviour earned by the step that led here.


@part
class PusherTask(NamedTuple):
    """Its own reward is 1 for a push. A trial never fails."""

    behaviours: Layer

    def begin(self, reading: Reading) -> None:
        self.behaviours.clear()
        self.behaviours.notice(reading)

    def judge(self, before: Observation, reading: Reading) -> tuple[float, bool]:
        self.behaviours.pay(before.reading, reading)
        self.behaviours.notice(reading)
        pushed = before.reading.bump and reading.bump and advanced(reading)
        return 1.0 if pushed else 0.0, False

    def observe(self, reading: Reading) -> Observation:
        behaviours = self.behaviours
        return Observation(
            reading, state_of(reading), behaviours.in_control(), behaviours.rewards()
        )


class TaskSettings(Settings):
    """The `[task]` section of a box-pusher's launch file."""

    behaviours: tuple[str, ...] = Field(
        ("unwedger", "pusher", "finder"), min_length=1, max_length=16
    )
    """Highest priority first: built-in names, or module:Class. The last has control by default."""
    persistence: int = Field(5, ge=0, le=1000)
    """Steps for which a behaviour stays awake after it last applied."""
    rewards: Literal["repaired", "literal"] = "repaired"
    """The wording of the behaviours' rewards. The literal one pays for turning on the spot."""
    hold_near: bool = False
    """A silent sonar stays NEAR. Unset: as in the policy, or else on for a world's blind zone."""

    @field_validator("behaviours")
    @classmethod
    def _check_names(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        names = tuple(name if ":" in name else name.lower() for name in names)
        for name in names:
            if ":" not in name and name not in BEHAVIOURS:
                raise ValueError(f"{unknown('behaviour', name, BEHAVIOURS)} Or give module:Class.")
        return names

    def meaning(self) -> dict[str, Any]:
        return {
            "task.behaviours": list(self.behaviours),
            "task.persistence": self.persistence,
            "task.hold_near": True if self.hold_near else None,  # As in a policy without the key.
        }


def _build(
    body: Body, settings: TaskSettings, plug_in: Callable[..., Any]
) -> tuple[Task[Observation], Problem]:
    literal = settings.rewards == "literal"
    behaviours = [
        BEHAVIOURS[name](literal, body)
        if name in BEHAVIOURS
        else plug_in(name, "applies", "reward")
        for name in settings.behaviours
    ]
    problem = Problem(len(Move), STATES, settings.behaviours, body)
    task = PusherTask(layers(behaviours, settings.persistence))
    return (holding_near(task, body) if settings.hold_near else task), problem


TASK = Recipe(TaskSettings, _build)
