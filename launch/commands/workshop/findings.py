"""What `check` finds out, and the means that a rig's checks have for it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from trundle.launch.config.config import Config
from trundle.launch.wiring.backends import Connection
from trundle.robot.settings import Settings

HAND_TIMEOUT_S = 15.0

Ask = Callable[[str], bool]


class Finding(NamedTuple):
    subject: str
    ok: bool | None  # None if it could not be told.
    detail: str
    remedy: str = ""

    def __str__(self) -> str:
        verdict = {True: "ok", False: "FAIL", None: "?"}[self.ok]
        line = f"{verdict:<5} {self.subject:<17} {self.detail}"
        return f"{line}\n{'':<24}{self.remedy}" if self.remedy else line


def judged(subject: str, ok: bool | None, detail: str, remedy: str) -> Finding:
    """Return a finding that keeps its remedy only if one is called for."""
    return Finding(subject, ok, detail, "" if ok else remedy)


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


def motor(subject: str, seen: bool | None, moved: bool | None, reverse: str) -> Finding:
    """Judge a motor by what was `seen`, and by whether an encoder says that it `moved`."""
    if seen is None:
        return Finding(subject, None, "nobody watched it", "Run this at a terminal, without --yes.")
    if seen:
        return Finding(subject, True, "turns the right way")
    power = "Check the motor's supply and wires, and that nothing blocks it."
    if moved is None:
        remedy = f"If it went the other way: {reverse} If it stood still: {power}"
        return Finding(subject, False, "did not turn the right way", remedy)
    if moved:
        return Finding(subject, False, "turns the wrong way", reverse)
    return Finding(subject, False, "did not turn", power)


def counts_backward(seen: bool | None, counted_m: float, least_m: float) -> bool:
    """Return whether an encoder counted against a motion whose direction was seen."""
    return seen is not None and abs(counted_m) >= least_m and (counted_m > 0) != seen


def encoder(
    subject: str, seen: bool | None, counted_m: float, least_m: float, reverse: str
) -> Finding:
    """Judge an encoder's count during a motion that was `seen` to go forward, or not to."""
    detail = f"counted {counted_m * 1000:+.0f} mm"
    if not math.isfinite(counted_m) or abs(counted_m) < least_m:
        if seen is False:
            return Finding(subject, None, detail, "Mend the motor first.")
        return Finding(subject, False, detail, "If the motor ran, check the encoder's wires.")
    if seen is None:
        remedy = "It or its motor is reversed. To learn which, run this without --yes."
        return judged(subject, counted_m > 0, f"{detail} for a command forward", remedy)
    way = "forward" if seen else "backward"
    return judged(
        subject, not counts_backward(seen, counted_m, least_m), f"{detail} going {way}", reverse
    )
