"""Lets any learner act on the state that its push will meet, not on the one last sensed.

This is a predictor (Smith, 1957; Artstein, 1982) whose model is learned from the robot's own
steps. The learner's problem is then the one without delay, with no more states.
"""

from typing import Any, NamedTuple

import numpy as np

from trundle.controllers.cartpole.dynamics import SENSED, Delayed, LinearModel, linear_model, sensed
from trundle.controllers.cartpole.lqr import Lqr
from trundle.controllers.cartpole.task import Balance
from trundle.controllers.contract import Controller, Ending, Numbered, Transition
from trundle.robot.arrays import Floats, Learned, Role, arrays_in
from trundle.robot.cartpole import Reading
from trundle.robot.cartpole.reading import force_of
from trundle.robot.kernel import part


@part
class InFlight(NamedTuple):
    """`Balance`, with a memory of the latest pushes."""

    balance: Balance
    pushes: Floats  # Newest first.

    def begin(self, reading: Reading) -> None:
        for age in range(len(self.pushes)):
            self.pushes[age] = 0.0

    def judge(self, before: Delayed, reading: Reading) -> tuple[float, bool]:
        for age in range(len(self.pushes) - 1, 0, -1):
            self.pushes[age] = self.pushes[age - 1]
        self.pushes[0] = force_of(reading.action, 1.0)
        return self.balance.judge(before, reading)

    def observe(self, reading: Reading) -> Delayed:
        extended = np.empty(SENSED + len(self.pushes))
        extended[0], extended[1], extended[2], extended[3] = sensed(reading)
        for age in range(len(self.pushes)):
            extended[SENSED + age] = self.pushes[age]
        return Delayed(reading, self.balance.observe(reading).state, extended)


@part
class Foreseeing(NamedTuple):
    """Shows a learner predicted readings, and their boxes. With no model yet, it predicts none."""

    model: LinearModel
    foresight: Learned  # From the extended state to the change that the delay will bring.
    balance: Balance
    learner: Controller[Any, int]

    def act(self, observation: Delayed, explore: bool) -> int:
        return self.learner.act(self.foreseen(observation), explore)

    def learn(self, transition: Transition[Delayed, int]) -> None:
        self.model.add(transition)
        before, action, reward, after, failed = transition
        self.learner.learn(
            Transition(self.foreseen(before), action, reward, self.foreseen(after), failed)
        )

    def end_trial(self, ending: Ending) -> None:
        self.learner.end_trial(ending)

    def foreseen(self, observation: Delayed) -> Numbered[Reading]:
        now = observation.extended
        x, velocity = self.predicted(now, 0), self.predicted(now, 1)
        angle, rate = self.predicted(now, 2), self.predicted(now, 3)
        return self.balance.observe(Reading(x, velocity, angle, rate, observation.reading.action))

    def predicted(self, extended: Floats, row: int) -> float:
        value = float(extended[row])
        for column in range(len(extended)):
            value += self.foresight[row, column] * extended[column]
        return value

    def between_trials(self) -> None:
        if fitted := self.model.refit(self.foresight):
            a, _ = fitted  # Step on, with no new push, until none is left in flight.
            ahead = np.linalg.matrix_power(a, len(a) - SENSED)
            self.foresight[:] = (ahead - np.eye(len(a)))[:SENSED]
        if between_trials := getattr(self.learner, "between_trials", None):
            between_trials()

    def adapt_policy(self, saved: dict[str, Any]) -> dict[str, Any]:
        return self.model.widened(saved, "foresight", self.foresight)


def foreseeing(learner: Controller[Any, int], task: InFlight) -> Controller[Any, int]:
    """Give a learner foresight, unless it has the model already or learns nothing."""
    if isinstance(learner, Lqr) or all(role is not Role.LEARNED for *_, role in arrays_in(learner)):
        return learner
    in_flight = len(task.pushes)
    foresight = np.zeros((SENSED, SENSED + in_flight))
    return Foreseeing(linear_model(in_flight), foresight, task.balance, learner)
