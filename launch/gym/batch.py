"""Many episodes of a fast model, stepped in one compiled call."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trundle.launch.gym.episode import Episode
from trundle.robot.arrays import Floats, Ints, arrays_in
from trundle.robot.kernel import part


@part
class Nothing(NamedTuple):
    def load(self, row: int) -> None:
        pass

    def store(self, row: int) -> None:
        pass


@part
class Copies(NamedTuple):
    """Each episode's own copy of one array, and of the `others` in turn."""

    live: NDArray[np.void]  # The array seen as one record, which is the quickest to copy.
    rows: NDArray[np.void]
    others: "Copies | Nothing"

    def load(self, row: int) -> None:
        self.live[0] = self.rows[row]
        self.others.load(row)

    def store(self, row: int) -> None:
        self.rows[row] = self.live[0]
        self.others.store(row)


def _copies(arrays: Sequence[NDArray[Any]], count: int) -> Copies | Nothing:
    if not arrays:
        return Nothing()
    first, *others = arrays
    live = np.frombuffer(first.data, [("bytes", np.uint8, (first.nbytes,))])
    return Copies(live, live.repeat(count), _copies(others, count))


@part
class Batch(NamedTuple):
    """The episodes take turns in one model, since all that changes in it lives in its arrays.

    An episode that has ended begins again at the next step, which ignores its action.
    """

    episode: Episode
    state: Copies | Nothing
    # The rest have a row for each episode.
    actions: NDArray[Any]
    observations: NDArray[Any]
    rewards: Floats
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    ended: NDArray[np.bool_]
    steps: Ints  # Of the episode that ended last, as are its measures.
    measures: Floats

    def reset(self) -> None:
        for row in range(len(self.ended)):
            self.ended[row] = True
        self.step()

    def step(self) -> bool:
        """Return whether any episode has ended."""
        any_ended = False
        for row in range(len(self.ended)):
            self.state.load(row)
            if self.ended[row]:
                self.episode.reset()
                reward, terminated, truncated = 0.0, False, False
            else:
                reward, terminated, truncated = self.episode.step(self.actions[row])
            self.state.store(row)
            self.note(row, reward, terminated, truncated)
            any_ended |= terminated or truncated
        return any_ended

    def note(self, row: int, reward: float, terminated: bool, truncated: bool) -> None:
        shown = self.episode.display.shown
        for place in range(len(shown)):
            self.observations[row, place] = shown[place]
        self.rewards[row] = reward
        self.terminated[row], self.truncated[row] = terminated, truncated
        self.ended[row] = terminated or truncated
        if terminated or truncated:
            self.steps[row] = self.episode.steps[0]
            for column, measure in enumerate(self.episode.world.measures()):
                self.measures[row, column] = measure


def batch(episode: Episode, actions: NDArray[Any]) -> Batch:
    """Return a batch with an episode for each row of `actions`, which it reads at every step."""
    count, shown = len(actions), episode.display.shown
    state = [array for _, array, _ in arrays_in(episode) if array.size and array is not shown]
    return Batch(
        episode=episode,
        state=_copies(state, count),
        actions=actions,
        observations=np.zeros((count, len(shown)), shown.dtype),
        rewards=np.zeros(count),
        terminated=np.zeros(count, bool),
        truncated=np.zeros(count, bool),
        ended=np.zeros(count, bool),
        steps=np.zeros(count, np.int64),
        measures=np.zeros((count, len(episode.world.measures()))),
    )
