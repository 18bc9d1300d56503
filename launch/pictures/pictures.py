"""What a rig may offer to draw. One that offers nothing still gets its curves and its table."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from trundle.launch.pictures.knowledge import array_named, lessons, never_learned
from trundle.launch.pictures.sketch import Sketch

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from trundle.launch.wiring.agent import Agent

MOST_COLUMNS = 1000


class Pictures:
    def __init__(self, rig: Any) -> None:
        self.rig = rig

    def sketch(self, reading: Any, truth: dict[str, Any] | None) -> Sketch | None:
        """Show one moment. `truth` is `Rig.truth`'s, or None on a mock or a real robot."""
        return None

    def draw_learned(self, figure: "Figure", agent: "Agent") -> None:
        """Show what the agent's controller knows. Leave the figure empty if there is nothing.

        The agent is a spare one, whose task may be given any reading.
        """
        q, counts = array_named(agent, "q"), lessons(agent)
        if q is None or counts is None or q.shape != (agent.problem.states, len(self.rig.actions)):
            return
        states = np.flatnonzero(counts)
        states = states[:: 1 + len(states) // MOST_COLUMNS]
        if len(states):
            axes = figure.subplots()
            figure.colorbar(axes.imshow(q[states].T, aspect="auto", interpolation="none"))
            marked = range(0, len(states), 1 + len(states) // 24)
            axes.set_xticks(marked, states[marked])
            if len(self.rig.actions) <= 24:
                axes.set_yticks(range(len(self.rig.actions)), self.rig.actions)
            axes.set(title="The value of each action", xlabel="states that were learned from")

    def unvisited(self, agent: "Agent") -> tuple[Sequence[str], int] | None:
        """Describe each state that was never learned from, and say how many states there are."""
        counts = lessons(agent)
        if counts is None or len(counts) != agent.problem.states:
            return None
        return never_learned(counts, lambda state: self.describe(state, agent))

    def describe(self, state: int, agent: "Agent") -> str:
        """Put one of the task's states into words."""
        return f"state {state}"
