"""A policy gradient learner, for tasks whose state is a vector of features."""

import math
from typing import Any, NamedTuple, Protocol

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Ending, Transition
from trundle.controllers.learning.adam import Adam, adam
from trundle.controllers.learning.exploration import greedy
from trundle.controllers.learning.network import Network, ScratchSingles, Singles, network
from trundle.robot.arrays import Floats, Ints, LearnedInts
from trundle.robot.kernel import kernel, part
from trundle.robot.settings import Settings

LEAST_HEAT = 0.02
# What the network has been shown: nothing of this trial, the state last acted in, or a newer one.
NOTHING, ACTED_IN, NEWER = range(3)


class Features(Protocol):
    """Describes each observation to a learner. It may remember the earlier ones of a trial."""

    def describe(self, observation: Any, features: Singles) -> None:
        """Take in the next observation, and fill `features`. Each is given once."""

    def reward(self, task_reward: float) -> float:
        """Return what the step to the latest observation earned."""


@part
class ActorCritic(NamedTuple):
    """Actor-critic with eligibility traces (Sutton and Barto, 2018, section 13.6).

        delta = r + gamma v(s') - v(s)
        z = gamma lambda z + grad ln pi(a | s) + critic_weight grad v(s)
        w = w + alpha delta z

    One network gives the softmax policy's preferences and, last, the value, so one trace serves
    both. The changes to w are summed over a batch of steps, and Adam applies them. To keep the
    policy exploring, r includes a bonus of -entropy_weight ln pi(a | s).
    """

    features: Features
    network: Network
    optimiser: Adam
    trace: Singles
    gradient: Singles
    slopes: ScratchSingles
    chances: Floats  # Of each action, in the state that the network was last shown.
    shown: Ints
    steps_learned: LearnedInts
    rng: np.random.Generator
    gamma: float
    trace_decay: float
    alpha: float
    critic_weight: float
    entropy_weight: float
    batch_steps: int
    cooling_steps: int

    def act(self, observation: Any, explore: bool) -> int:
        self.catch_up(observation)
        self.shown[0] = ACTED_IN
        return self.draw() if explore else greedy(self.chances, self.rng)

    def appraise(self, observation: Any, explore: bool) -> tuple[Floats, str]:
        """Weigh the observation that `act` is to be given next."""
        self.catch_up(observation)
        return self.chances, "probability"

    def learn(self, transition: Transition[Any, int]) -> None:
        before, action, task_reward, after, failed = transition
        if self.shown[0] == NOTHING:  # The step was another controller's, as in a log.
            self.show(before)
        value, surprise = self.value(), -math.log(self.chances[action] + 1e-12)
        self.mark(action)
        self.show(after)
        reward = self.features.reward(task_reward) + self.heat() * self.entropy_weight * surprise
        self.credit(reward + (0.0 if failed else self.gamma * self.value()) - value)
        self.steps_learned[0] += 1
        if self.steps_learned[0] % self.batch_steps == 0:
            self.optimiser.ascend(self.network.weights, self.gradient, self.heat() * self.alpha)
            self.gradient.fill(0)

    def end_trial(self, ending: Ending) -> None:
        self.trace.fill(0)
        self.shown[0] = NOTHING

    def catch_up(self, observation: Any) -> None:
        """Show the network an observation, unless `learn` already has."""
        if self.shown[0] != NEWER:
            self.show(observation)

    def show(self, observation: Any) -> None:
        self.features.describe(observation, self.network.inputs)
        self.network.evaluate()
        self.shown[0] = NEWER
        _softmax(self.network.outputs[:-1], self.chances)

    def value(self) -> float:
        return float(self.network.outputs[-1])

    def draw(self) -> int:
        left, action = self.rng.random() - self.chances[0], 0
        while left >= 0 and action < len(self.chances) - 1:
            action += 1
            left -= self.chances[action]
        return action

    def mark(self, taken: int) -> None:
        """Make the weights that led to this action and this value eligible."""
        for action in range(len(self.chances)):
            self.slopes[action] = (action == taken) - self.chances[action]
        self.slopes[-1] = self.critic_weight
        self.network.add_gradient(self.slopes, self.trace)

    def credit(self, error: float) -> None:
        """Share a step's error among the eligible weights, and let their traces fade."""
        delta, fading = np.float32(error), np.float32(self.gamma * self.trace_decay)
        trace, gradient = self.trace.ravel(), self.gradient.ravel()
        for weight in range(len(trace)):
            gradient[weight] += delta * trace[weight]
            trace[weight] *= fading

    def heat(self) -> float:
        """Return the share of `alpha` and `entropy_weight` that still applies."""
        return max(1 - int(self.steps_learned[0]) / self.cooling_steps, LEAST_HEAT)


@kernel
def _softmax(preferences: Singles, chances: Floats) -> None:
    best, total = -math.inf, 0.0
    for preference in preferences:
        best = max(best, float(preference))
    for action in range(len(chances)):
        chances[action] = math.exp(float(preferences[action]) - best)  # So it cannot overflow.
        total += chances[action]
    for action in range(len(chances)):
        chances[action] /= total


class ActorCriticSettings(Settings):
    gamma: float = Field(0.96, ge=0, lt=1)
    """The discount."""
    trace_decay: float = Field(0.92, ge=0, le=1)
    """Lambda: 0 credits an error to the last step alone, and 1 to all that the discount reaches."""
    alpha: float = Field(0.004, gt=0, le=1)
    """Adam's step size, at first."""
    critic_weight: float = Field(0.4, gt=0, le=1000)
    """How much the value's gradient counts beside the policy's."""
    entropy_weight: float = Field(0.002, ge=0, le=1000)
    """The reward for each nat of randomness in the policy, at first."""
    cooling_steps: int = Field(15_000_000, ge=1, le=10**15)
    """Steps in which `alpha` and `entropy_weight` fall to a fiftieth, over all of its runs."""
    batch_steps: int = Field(500, ge=1, le=10**9)
    """Steps between changes to the weights."""
    units: int = Field(64, ge=1, le=1024)
    """The width of each of the two hidden layers."""

    def controller(
        self, features: Features, inputs: int, actions: int, rng: np.random.Generator
    ) -> ActorCritic:
        net = network(inputs, self.units, actions + 1, rng)
        return ActorCritic(
            features=features,
            network=net,
            optimiser=adam(net.weights),
            trace=np.zeros_like(net.weights),
            gradient=np.zeros_like(net.weights),
            slopes=np.zeros_like(net.outputs),
            chances=np.zeros(actions),
            shown=np.full(1, NOTHING, np.int64),
            steps_learned=np.zeros(1, np.int64),
            rng=rng,
            gamma=self.gamma,
            trace_decay=self.trace_decay,
            alpha=self.alpha,
            critic_weight=self.critic_weight,
            entropy_weight=self.entropy_weight,
            batch_steps=self.batch_steps,
            cooling_steps=self.cooling_steps,
        )
