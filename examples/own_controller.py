"""A controller of your own, as a plain class: from the fast model, through a file, to the emulator.

    python examples/own_controller.py

From this folder, the same on the command line:

    trundle train pusher-pioneer --controller own_controller:Sarsa --set controller.alpha=0.05
    trundle run pusher-pioneer --controller own_controller:Sarsa --policy POLICY --port emulator
"""

import numpy as np

from trundle.controllers import Ending, Problem, Transition
from trundle.controllers.pusher import Observation
from trundle.launch import Launch, run, train


class Sarsa:
    """Expected SARSA on the four front sonars, with a table for each behaviour."""

    def __init__(
        self, problem: Problem, rng: np.random.Generator, alpha: float = 0.03, epsilon: float = 0.3
    ) -> None:
        self.rng, self.alpha, self.epsilon = rng, alpha, epsilon
        # Whatever is in `state` is saved in policies and checkpoints.
        self.state = {"q": np.zeros((len(problem.behaviours), 2**10, problem.actions))}

    def act(self, observation: Observation, explore: bool) -> int:
        values = self.values(observation.behaviour, observation)
        if explore and self.rng.random() < self.epsilon:
            return int(self.rng.integers(len(values)))
        return int(self.rng.choice(np.flatnonzero(values == values.max())))

    def learn(self, transition: Transition[Observation, int]) -> None:
        before, action, _, after, _ = transition
        behaviour = before.behaviour
        values, ahead = self.values(behaviour, before), self.values(behaviour, after)
        expected = (1 - self.epsilon) * ahead.max() + self.epsilon * ahead.mean()
        values[action] += self.alpha * (after.rewards[behaviour] + 0.7 * expected - values[action])

    def end_trial(self, ending: Ending) -> None:
        pass

    def values(self, behaviour: int, observation: Observation) -> np.ndarray:
        reading = observation.reading
        bits = [*reading.near[2:6], *reading.far[2:6], reading.bump, reading.stuck]
        return self.state["q"][behaviour, sum(bit << place for place, bit in enumerate(bits))]


if __name__ == "__main__":
    trained = train(Launch("pusher-pioneer", controller=Sarsa), steps=20_000)
    print("fast:    ", trained.outcomes["score"])
    emulator = Launch("pusher-pioneer", controller=Sarsa, port="emulator")
    print("emulator:", run(emulator, policy=trained.policy, trials=10).outcomes["score"])
