"""The state of the page's buttons, as the run knows it."""

import time
from collections.abc import Callable

from trundle.launch.view.messages import SPEEDING_UP, Request
from trundle.robot.errors import RobotFault

POLL_S = 0.05


class Stopped(RobotFault):
    """STOP was pressed in the live view."""


class Controls:
    """Requests arrive on a thread of their own, and the control loop reads the flags."""

    def __init__(self) -> None:
        self.halt: Callable[[], None] = lambda: None
        self.stopped = False  # Nothing clears it.
        self.wants_pause = self.paused = self.wants_resume = False
        self.speed = SPEEDING_UP
        self.pages = 0
        self.lost = False  # The page's process has gone.
        self._page_due_s = 0.0

    def take(self, request: Request) -> None:
        # Each flag is set before the halt, so that the loop knows why it was halted.
        match request:
            case ("stop", _):
                self.stopped = True
                self.halt()
            case ("pause", _) if not self.paused:
                self.wants_pause = True
                self.halt()
            case ("resume", _) if self.paused:  # An earlier click must not end a later pause.
                self.wants_resume = True
            case ("speed", str(speed)):
                self.speed = speed
            case ("pages", int(pages)):
                self.pages = pages

    def expect_page(self, within_s: float) -> None:
        self._page_due_s = time.monotonic() + within_s

    def await_page(self) -> None:
        """Give a person time to open the page, since a simulation may be over in a blink."""
        while not (self.pages or self.lost) and time.monotonic() < self._page_due_s:
            time.sleep(POLL_S)
        self._page_due_s = 0.0

    def check(self) -> None:
        if self.stopped:
            raise Stopped(
                "STOP was pressed in the live view. To go on with a training run, give --resume."
            ) from None

    def end_pause(self) -> None:
        self.paused = False
        self.wants_pause = self.wants_resume = False
