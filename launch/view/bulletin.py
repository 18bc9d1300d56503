"""Gathers what the page is to show. The run posts to it, and never waits for it."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event

from trundle.launch.view.controls import Controls
from trundle.launch.view.messages import Curve, Moment, Snapshot, State
from trundle.launch.view.subject import Subject

IDLE_PERIOD_S, CURVE_PERIOD_S = 0.2, 0.5
HEAD_START_S = 0.003  # For the control thread, to send its command and fall asleep.
MOST_NOTES, MOST_EARLIER_CURVES = 3, 19


class Bulletin:
    def __init__(self, controls: Controls) -> None:
        self.state: State = "starting"
        self.notes: deque[str] = deque(maxlen=MOST_NOTES)
        self.blind = False  # No more moments are taken, since one failed.
        self._controls = controls
        self._subject: Subject | None = None
        self._charted: Subject | None = None
        self._earlier: deque[Curve] = deque(maxlen=MOST_EARLIER_CURVES)
        self._undeveloped: deque[Callable[[], Moment]] = deque(maxlen=1)
        self._news = Event()
        self._closed = False

    def begin(self, subject: Subject) -> None:
        """Turn to a new subject. Training's curve stays up while its policy is scored."""
        charted, self._subject = self._charted, subject
        if not charted or subject.job.learning or not charted.job.learning:
            self._earlier.extend([charted.curve()] if charted else [])
            self._charted = subject

    def post(self, develop: Callable[[], Moment]) -> None:
        """Offer a moment, in place of any that is still waiting."""
        self._undeveloped.append(develop)
        self._news.set()

    def close(self) -> None:
        self.state, self._closed = "ended", True
        self._news.set()

    @contextmanager
    def harmless(self) -> Iterator[None]:
        """Keep an error in a user's `sketch` or `appraise` from ending the run."""
        try:
            yield
        except Exception as error:
            self.blind = True
            if self._subject:
                self._subject.job.operator.say(
                    f"The live view shows no more decisions, after {error!r}. The run goes on."
                )

    def snapshots(self) -> Iterator[Snapshot]:
        """Yield one for each moment, or a few times a second, and a last one after `close`."""
        shown, charted_s, last = Snapshot(), 0.0, False
        while not last:
            self._news.wait(IDLE_PERIOD_S)
            self._news.clear()
            last = self._closed
            time.sleep(HEAD_START_S)
            if self._undeveloped:
                with self.harmless():
                    shown = shown._replace(moment=self._undeveloped.pop()())
            if last or time.monotonic() - charted_s > CURVE_PERIOD_S:
                shown, charted_s = self._with_progress(shown), time.monotonic()
            yield shown._replace(state=self._state(), notes=list(self.notes))

    def _state(self) -> State:
        controls = self._controls
        return "stopped" if controls.stopped else "paused" if controls.paused else self.state

    def _with_progress(self, shown: Snapshot) -> Snapshot:
        subject, charted = self._subject, self._charted
        if not (subject and charted):
            return shown
        curve = charted.curve()
        earlier = [other for other in list(self._earlier) if other.unit == curve.unit]
        return shown._replace(
            title=subject.title(),
            share_done=subject.share_done(),
            has_speed=not subject.job.in_real_time,
            curves=[*earlier, curve],
            score=subject.score(),
        )
