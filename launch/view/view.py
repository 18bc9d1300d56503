"""A live view, which may last across several runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral
from threading import Thread
from typing import Self

from trundle.launch.loop.loop import Loop
from trundle.launch.loop.runner import Runs
from trundle.launch.running.job import Job
from trundle.launch.running.stage import Stage
from trundle.launch.view.bulletin import Bulletin
from trundle.launch.view.controls import Controls
from trundle.launch.view.operator import Viewer
from trundle.launch.view.pace import Pace
from trundle.launch.view.process import PageProcess
from trundle.launch.view.runner import ViewedRunner
from trundle.robot.errors import InputError

LAST_PORT = 65_535
END_PATIENCE_S = 2.0


class View:
    """A page on 127.0.0.1 that shows a run, and can pause or stop it. Give it to `train` or `run`.

    Its `url` holds a secret. Port 0 is any free one. A simulation that is not in real time waits
    up to `wait_s` for the page to be opened. In a `with` block one page serves many runs, and
    STOP holds for them all.
    """

    url: str
    process: PageProcess
    controls: Controls
    bulletin: Bulletin
    _paces: dict[bool, Pace]  # Training and scoring each begin slowly, once.

    def __init__(self, port: int = 8080, wait_s: float = 15.0) -> None:
        if not (isinstance(port, Integral) and 0 <= port <= LAST_PORT):
            raise InputError(
                f"--view-port is {port!r}. Give a whole number up to {LAST_PORT}, "
                "or 0 for any free port."
            )
        self._port: int = int(port)
        self._wait_s: float = wait_s
        self._depth: int = 0
        self._say: Callable[[str], None] | None = None  # The operator's, once a run has begun.

    def __enter__(self) -> Self:
        if not self._depth:
            self._open()
        self._depth += 1
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._depth -= 1
        if not self._depth:
            self._close(error)
        if not error:  # STOP may have come after the last step.
            self.controls.check()

    @contextmanager
    def showing(self, job: Job) -> Iterator[Job]:
        """Give the job as it is to be performed in this view."""
        with self:
            self.controls.check()
            if not self._say:
                waits = self._wait_s and not (job.in_real_time or self.controls.pages)
                wait = f" (waiting up to {self._wait_s:g} s for it to be opened)" if waits else ""
                job.operator.say(f"Live view: {self.url}{wait}")
                self.controls.expect_page(self._wait_s)
            self._say = job.operator.say
            viewer = Viewer(job, self.controls, self.bulletin)
            try:
                yield replace(job, operator=viewer, view=self)
            finally:
                if self.controls.paused:  # The pause ends with its run.
                    self.controls.end_pause()

    def check(self) -> None:
        """Raise if STOP has been pressed."""
        self.controls.check()

    def runner(self, stage: Stage, loop: Loop, build: Callable[[Loop], Runs]) -> Runs:
        pace = self._paces[stage.job.learning]
        return ViewedRunner(
            stage, loop, build, controls=self.controls, bulletin=self.bulletin, pace=pace
        )

    def _open(self) -> None:
        self.process = PageProcess(self._port)
        self.url = self.process.url
        self.controls = Controls()
        self.bulletin = Bulletin(self.controls)
        self._paces = {True: Pace(), False: Pace()}
        self._listener = Thread(target=self._listen, name="view's buttons", daemon=True)
        self._feeder = Thread(target=self._feed, name="view's snapshots", daemon=True)
        self._listener.start()
        self._feeder.start()

    def _close(self, error: BaseException | None) -> None:
        self._say = None
        if error and not self.controls.stopped:
            self.bulletin.notes.append(f"The run has ended early: {error}")
        self.bulletin.close()
        self.process.end(END_PATIENCE_S)
        for thread in self._listener, self._feeder:
            thread.join(END_PATIENCE_S)

    def _feed(self) -> None:
        try:
            for snapshot in self.bulletin.snapshots():
                self.process.send(snapshot)
        finally:
            self.process.close()

    def _listen(self) -> None:
        for request in self.process.requests():
            self.controls.take(request)
        self.controls.pages, self.controls.lost = 0, True
        if say := self._say:
            say("The live view has closed. The run does not need it, and Ctrl-C stops and saves.")


@contextmanager
def viewing(view: View | bool, job: Job) -> Iterator[Job]:
    """Give the job as it is to be performed, in a view or not."""
    if not isinstance(view, View | bool):
        raise InputError(f"view is {view!r}. Give True, or View(port=N) to choose the port.")
    if not view:
        yield job
        return
    with (View() if view is True else view).showing(job) as shown:
        yield shown
