"""The baseline that shows why juggling needs feedback."""

from typing import Any, NamedTuple

from trundle.controllers.contract import Ending, Transition
from trundle.robot.devilstick import Hit, Reading
from trundle.robot.kernel import part


@part
class FixedThrow(NamedTuple):
    hit: Hit

    def act(self, observation: Reading, explore: bool) -> Hit:
        return self.hit

    def appraise(self, observation: Reading, explore: bool) -> tuple[None, str]:
        return None, "it always gives the hit that would be perfect without noise"

    def learn(self, transition: Transition[Any, Any]) -> None:
        pass

    def end_trial(self, ending: Ending) -> None:
        pass
