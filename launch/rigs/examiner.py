"""What a rig's `examiner` method returns."""

from typing import NamedTuple, Protocol

from trundle.robot.kernel import part


class Examiner(Protocol):
    """Fills in the last of a trial's measures, which the world cannot know.

    As a part it compiles into the loop, and its writable arrays are kept in checkpoints.
    """

    def examine(self, steps: int) -> None:
        """Mark the trial that is ending, after this many steps of the run."""


@part
class Unexamined(NamedTuple):
    def examine(self, steps: int) -> None:
        pass
