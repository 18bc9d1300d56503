"""An operator who has the live view in front of them too."""

import time
from contextlib import AbstractContextManager

from trundle.launch.running.job import Job
from trundle.launch.running.operator import Operator, Status
from trundle.launch.running.result import Result
from trundle.launch.view.bulletin import Bulletin
from trundle.launch.view.controls import Controls

SIMULATED_IDLE_S = 0.05  # A simulated clock never sleeps, so a pause would spin.


class Viewer(Operator):
    """The page can end a pause. It cannot confirm arming, and an open page is not attendance."""

    def __init__(self, job: Job, controls: Controls, bulletin: Bulletin) -> None:
        self._operator = job.operator
        self._real_time, self._on_hardware = job.in_real_time, job.config.launch.on_hardware
        self._controls, self._bulletin = controls, bulletin
        self._pause_is_shared = False

    def say(self, message: str) -> None:
        self._bulletin.notes.append(message)
        self._operator.say(message)

    def confirms(self, notice: str) -> bool:
        self._controls.check()
        self._bulletin.state = "asking"
        confirmed = self._operator.confirms(notice)
        self._controls.check()
        return confirmed

    def watching(self, status: Status) -> AbstractContextManager[object]:
        return self._operator.watching(status)

    def allows(self) -> int | None:
        return self._operator.allows()

    def attends(self) -> bool:
        return self._operator.attends()

    def paused(self) -> None:
        # Input that no person types, as from `yes`, must not undo the page's pause.
        self._pause_is_shared = not self._controls.wants_pause or self._operator.attends()
        self._controls.paused = True
        if self._pause_is_shared:
            self._operator.paused()
        else:
            self._operator.say("Paused from the live view, with the motors off.")

    def resumes(self) -> bool:
        controls = self._controls
        if not self._real_time:
            time.sleep(SIMULATED_IDLE_S)
        stranded = controls.lost and controls.wants_pause and not self._on_hardware
        resumes = controls.wants_resume or (self._pause_is_shared and self._operator.resumes())
        controls.check()
        return resumes or stranded

    def resumed(self) -> None:
        self._controls.end_pause()
        if self._pause_is_shared:
            self._operator.resumed()

    def finished(self, result: Result) -> None:
        if "score" in result.outcomes:
            self._bulletin.notes.append(f"Seed {result.seed} scored {result.outcomes['score']}.")
        self._operator.finished(result)
