"""Any compiled model behind the `Robot` interface."""

from collections.abc import Callable
from typing import Any

from trundle.robot.clock import Pacer
from trundle.robot.interface import ReadingT, Robot, World
from trundle.robot.kernel import native


class FastRobot(Robot[ReadingT]):
    """Checks each action, since compiled code checks no bounds. A `pacer` slows it to real time."""

    def __init__(
        self, model: World[ReadingT], checked: Callable[[Any], Any], pacer: Pacer | None = None
    ) -> None:
        super().__init__()
        self.model = model
        self._compiled = native(model)
        self._checked = checked
        self._pacer = pacer
        model.reset()  # As plain Python: a fused loop will never need this robot's compiled code.

    def read(self) -> ReadingT:
        return self._compiled.read()

    def measures(self) -> tuple[float, ...]:
        return self._compiled.measures()

    def health(self) -> dict[str, float]:
        return self._pacer.health() if self._pacer else {}

    def _reset(self) -> ReadingT:
        return self._compiled.reset()

    def _step(self, action: Any) -> ReadingT:
        reading = self._compiled.step(self._checked(action))
        self._idle()
        return reading

    def _idle(self) -> None:
        if self._pacer:
            self._pacer.wait()

    def _enable(self) -> None:
        if self._pacer:
            self._pacer.restart()

    def _disable(self) -> None:
        pass

    def _close(self) -> None:
        pass
