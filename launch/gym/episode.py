"""An episode driven from outside. Around a fast model, each step is one compiled call."""

from typing import Any, NamedTuple

from trundle.controllers import Task
from trundle.launch.gym.observations import StateNumber, Vector
from trundle.launch.loop.judging import judged
from trundle.robot.arrays import Ints
from trundle.robot.interface import World
from trundle.robot.kernel import part


@part
class Episode(NamedTuple):
    """Leaves each observation in the display's array, which is quicker than returning it."""

    world: World[Any]
    task: Task[Any]
    display: Vector | StateNumber
    steps: Ints
    most_steps: int

    def reset(self) -> None:
        reading = self.world.reset()
        self.task.begin(reading)
        self.display.show(reading, self.task.observe(reading))
        self.steps[0] = 0

    def step(self, action: Any) -> tuple[float, bool, bool]:
        """Return the reward, and whether the episode is terminated or else truncated."""
        before = self.task.observe(self.world.read())
        reading = self.world.step(action)
        reward, failed = judged(self.task, before, reading)
        after = self.task.observe(reading)
        self.display.show(reading, after)
        self.steps[0] += 1
        cut = self.steps[0] >= self.most_steps or getattr(after, "truncated", False)
        return float(reward), bool(failed), bool(cut and not failed)

    def read(self) -> Any:
        return self.world.read()
