"""Gathers what the page is to show. The run posts to it, and never waits for it."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event

from trundle.launch.running.stage import Stage
from trundle.launch.view.controls import Controls
from trundle.launch.view.messages import Curve, Moment, Snapshot, State
from trundle.launch.view.progress import curve_of, score_of, title_of

IDLE_PERIOD_S, CURVE_PERIOD_S = 0.2, 0.5
HEAD_START_S = 0.003  # For the control thread, to send its command and fall asleep.
MOST_NOTES, MOST_EARLIER_CURVES = 3, 19


class Bulletin:
    def __init__(self, controls: Controls) -> None:
        self.state: State = "starting"
        self.notes: deque[str] = deque(maxlen=MOST_NOTES)
        self.blind = False  # No more moments are taken, since one failed.
        self._controls = controls
        self._stage: Stage | None = None
        self._charted: Stage | None = None
        self._earlier: deque[Curve] = deque(maxlen=MOST_EARLIER_CURVES)
        self._undeveloped: deque[Callable[[], Moment]] = deque(maxlen=1)
        self._news = Event()
        self._closed = False

    def begin(self, stage: Stage) -> None:
        """Turn to a new stage. Training's curve stays up while its policy is scored."""
        charted, self._stage = self._charted, stage
        if not charted or stage.job.learning or not charted.job.learning:
            if charted:
                self._earlier.append(curve_of(charted))
            self._charted = stage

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
            if self._stage:
                self._stage.job.operator.say(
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
        if self._controls.stopped:
            return "stopped"
        return "paused" if self._controls.paused else self.state

    def _with_progress(self, shown: Snapshot) -> Snapshot:
        stage, charted = self._stage, self._charted
        if not (stage and charted):
            return shown
        curve = curve_of(charted)
        earlier = [other for other in list(self._earlier) if other.unit == curve.unit]
        return shown._replace(
            title=title_of(stage),
            share_done=stage.share_done(),
            has_speed=not stage.job.in_real_time,
            curves=[*earlier, curve],
            score=score_of(stage),
        )
