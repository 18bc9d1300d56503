"""What a rig may offer to draw. One that offers nothing still gets its curves and its table."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from trundle.controllers.contract import Agent, Numbered
from trundle.controllers.learning.credit import Monolithic, TaskState
from trundle.launch.pictures.knowledge import lessons, never_learned, values_in
from trundle.launch.pictures.outcome import Outcome
from trundle.launch.pictures.sketch import Sketch

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_COLUMNS, MOST_LABELS = 500, 24


class Pictures:
    # What the learning curve follows, where the score says nothing in training, as in self-play.
    progress: ClassVar[Outcome | None] = None

    def __init__(self, rig: Any) -> None:
        self.rig = rig

    def sketch(self, reading: Any, truth: dict[str, Any] | None) -> Sketch | None:
        """Show one moment. `truth` is `Rig.truth`'s, or None on a mock or a real robot."""
        return None

    def draw_learned(self, figure: "Figure", agent: Agent) -> None:
        """Show what the agent's controller knows. Leave the figure empty if there is nothing.

        The agent is a spare one, whose task may be given any reading.
        """
        controller, counts, actions = agent.controller, lessons(agent), self.rig.actions
        by_state = isinstance(controller, Monolithic) and type(controller.numbering) is TaskState
        if not by_state or counts is None or len(counts) != agent.problem.states:
            return
        states = np.flatnonzero(counts)
        states = states[:: 1 + len(states) // MOST_COLUMNS]
        if not len(states):
            return
        values = [values_in(agent, Numbered(None, state), actions)[0] for state in states.tolist()]
        axes = figure.subplots()
        image = axes.imshow(np.transpose(values), "Blues", aspect="auto", interpolation="none")
        figure.colorbar(image, label="value")
        marked = range(0, len(states), 1 + len(states) // MOST_LABELS)
        axes.set_xticks(marked, states[marked])
        if len(actions) <= MOST_LABELS:
            axes.set_yticks(range(len(actions)), actions)
        axes.set(xlabel="state, among those that it learned from", ylabel="action")

    def unvisited(self, agent: Agent) -> tuple[Sequence[str], int] | None:
        """Describe each state that was never learned from, and say how many states there are."""
        counts = lessons(agent)
        if counts is None or len(counts) != agent.problem.states:
            return None
        return never_learned(counts, lambda state: self.describe(state, agent))

    def describe(self, state: int, agent: Agent) -> str:
        """Put one of the task's states into words."""
        return f"state {state}"
