"""What a step log's messages hold. These models give its JSON Schemas, and check what is read."""

import math
from typing import Annotated, Any, Literal, get_type_hints

import numpy as np
from pydantic import AfterValidator, BaseModel, Field, create_model

from trundle.launch.rigs.rig import Rig

# JSON has no infinity, so a range with no echo is written as null.
Range = Annotated[float | None, AfterValidator(lambda value: math.inf if value is None else value)]
Health = dict[str, float | None]
WHILE_IDLE = "while idle"  # The detail of a pause that cut no decision short.
Driver = Literal["learner", "deployed", "candidate", "best"]


class Counted(BaseModel):
    trial: int = Field(description="The trial under way, from 1")
    step: int = Field(description="Decisions taken so far")


class Start(Counted):
    """What the robot sensed as a trial began."""

    reading: Any  # Each rig has its own.
    truth: dict[str, Any] | None = Field(None, description="A simulator's poses")


class Step(Start):
    """One decision, and what the robot sensed after it."""

    driver: Driver | None = Field(None, description="Under the guard: the policy that decided")
    behaviour: str | None = Field(description="In control before the step")
    requested: int
    applied: int
    reward: float
    failed: bool


class Counters(Counted):
    """The timing and the quality of the link so far."""

    health: Health


class Event(Counters):
    """A pause, the stop, or what the guard did."""

    kind: str
    detail: str


class Messages:
    """The messages of one rig, by topic."""

    def __init__(self, rig: Rig) -> None:
        self._reading_type = type(rig.model(np.random.default_rng(0)).reset())
        defaults = self._reading_type._field_defaults
        fields: dict[str, Any] = {
            name: (
                tuple[Range, ...] if hint == tuple[float, ...] else hint,
                defaults.get(name, ...),
            )
            for name, hint in get_type_hints(self._reading_type).items()
        }
        self._reading_model: type[BaseModel] = create_model("Reading", **fields)

    def schemas(self) -> dict[str, dict[str, Any]]:
        reading = (self._reading_model, ...)
        models: dict[str, type[BaseModel]] = {
            "start": create_model("Start", __base__=Start, __doc__=Start.__doc__, reading=reading),
            "step": create_model("Step", __base__=Step, __doc__=Step.__doc__, reading=reading),
            "health": Counters,
            "event": Event,
        }
        return {topic: model.model_json_schema() for topic, model in models.items()}

    def reading(self, logged: Any) -> Any:
        """Return a message's `reading` as the robot gave it, to the last bit."""
        return self._reading_type(**vars(self._reading_model.model_validate(logged)))
