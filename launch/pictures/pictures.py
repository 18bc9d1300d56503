"""What a rig may offer to draw. One that offers nothing still gets its curves."""

from typing import TYPE_CHECKING, Any

from trundle.launch.pictures.sketch import Sketch

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from trundle.launch.wiring.agent import Agent


class Pictures:
    def __init__(self, rig: Any) -> None:
        self.rig = rig

    def sketch(self, reading: Any, truth: dict[str, Any] | None) -> Sketch | None:
        """Show one moment. `truth` is `Rig.truth`'s, or None on a mock or a real robot."""
        return None

    def draw_learned(self, figure: "Figure", agent: "Agent") -> None:
        """Show what the agent's controller knows. Leave the figure empty if there is nothing."""

    def unvisited(self, agent: "Agent") -> tuple[list[str], int] | None:
        """Describe each state that was never learned from, and say how many states there are."""
        return None
