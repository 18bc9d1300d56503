"""The means that a rig's checks have: the robot, its settings and a person's eyes and hands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from trundle.launch.config.config import Config
from trundle.launch.wiring.backends import Connection
from trundle.robot.settings import Settings

HAND_TIMEOUT_S = 15.0

Ask = Callable[[str], bool]


@dataclass(frozen=True)
class Examination:
    """A connected robot, and the person beside it if there is one."""

    config: Config
    connection: Connection
    say: Callable[[str], None]
    ask: Ask | None

    @property
    def serial(self) -> Settings:
        assert self.config.serial
        return self.config.serial.settings

    def idle(self, duration_s: float, until: Callable[[], bool] = lambda: False) -> bool:
        """Keep the link alive for that long at most. Return whether `until` came true."""
        clock = self.connection.clock
        deadline_s = clock.now_s() + duration_s
        while clock.now_s() < deadline_s:
            self.connection.robot.idle()
            if until():
                return True
        return False

    def by_hand(self, request: str, done: Callable[[], bool]) -> bool | None:
        """Have a sensor worked by hand. Return whether it answered, or None with nobody there."""
        if not self.ask:
            return None
        self.say(f"{request} You have {HAND_TIMEOUT_S:g} s.")
        return self.idle(HAND_TIMEOUT_S, done)

    def witness(self, question: str, truth: Callable[[Any], float]) -> Callable[[], bool | None]:
        """Start to watch a motion, since no robot can tell by itself which way it went.

        The returned call says whether it went as `question` has it: by the rise of `truth(scene)`
        in a simulator, or else by the operator's word. With nobody there it gives None.
        """
        if scene := self.connection.scene:
            before = truth(scene)
            return lambda: truth(scene) - before > 1e-3
        return lambda: self.ask(question) if self.ask else None

    def reversing(self, key: str, by_wire: str, wrong: Sequence[bool] = ()) -> str:
        """Say how to reverse motors or encoders: by `serial.<key>` if the driver has it.

        Where that is a list, `wrong` marks every entry to reverse, so that one value mends all.
        """
        value = getattr(self.serial, key, None)
        if value is None:
            return f"{by_wire.capitalize()}."
        if not wrong:
            return f"Set serial.{key} = {-value:g}."
        mended = (-entry if flip else entry for entry, flip in zip(value, wrong, strict=True))
        return f"Set serial.{key} = [{', '.join(f'{entry:g}' for entry in mended)}]."
