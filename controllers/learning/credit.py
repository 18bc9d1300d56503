"""Controllers made from a learner. They decide which reward teaches which values."""

from typing import Any, NamedTuple, Protocol

from trundle.controllers.contract import Ending, Transition
from trundle.controllers.learning.learner import Learner, Step
from trundle.robot.errors import InputError
from trundle.robot.kernel import kernel, part


class Numbering(Protocol):
    """Gives each observation a number below `states`."""

    @property
    def states(self) -> int: ...

    def number(self, observation: Any) -> int: ...


@part
class TaskState(NamedTuple):
    """The state as the task numbers it."""

    states: int

    def number(self, observation: Any) -> int:
        state: int = observation.state
        if not 0 <= state < self.states:  # Compiled code would write outside its table.
            raise InputError("a state lies outside the task's range. Mend its observe().")
        return state


@part
class Monolithic(NamedTuple):
    """One set of values, learned from the task's reward."""

    numbering: Numbering
    learner: Learner

    def act(self, observation: Any, explore: bool) -> int:
        return self.learner.choose(self.numbering.number(observation), explore)

    def learn(self, transition: Transition[Any, int]) -> None:
        before, action, reward, after, failed = transition
        state, next_state = self.numbering.number(before), self.numbering.number(after)
        self.learner.update(Step(state, action, reward, next_state, failed))

    def end_trial(self, ending: Ending) -> None:
        pass


@part
class PerBehaviour(NamedTuple):
    """A copy of the state space for each behaviour, learned from that behaviour's reward.

    A behaviour is paid for the step that ends its turn, and looks ahead by its own values.
    """

    numbering: Numbering
    learner: Learner
    behaviours: int
    shared: bool  # Whether the behaviours that are not in control learn from a step too.
    task_weight: float  # How much of the task's reward each is paid on top of its own.

    def act(self, observation: Any, explore: bool) -> int:
        first = first_state_of(observation, self.behaviours, self.numbering.states)
        return self.learner.choose(first + self.numbering.number(observation), explore)

    def learn(self, transition: Transition[Any, int]) -> None:
        before, action, task_reward, after, failed = transition
        state, next_state = self.numbering.number(before), self.numbering.number(after)
        for behaviour, own_reward in enumerate(after.rewards):
            if behaviour < self.behaviours and (self.shared or behaviour == before.behaviour):
                first = behaviour * self.numbering.states
                reward = own_reward + self.task_weight * task_reward
                self.learner.update(Step(first + state, action, reward, first + next_state, failed))

    def end_trial(self, ending: Ending) -> None:
        pass


@kernel
def first_state_of(observation: Any, behaviours: int, states_each: int) -> int:
    """Return where the states of the behaviour in control begin."""
    if not (0 <= observation.behaviour < behaviours and len(observation.rewards) == behaviours):
        raise InputError(
            "this controller needs a behaviour in control and a reward for each behaviour. "
            "Mend the task's observe() or its problem, or use the controller monolithic."
        )
    return int(observation.behaviour) * states_each
