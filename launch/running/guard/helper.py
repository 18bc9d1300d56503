"""Has the boxes put back: by the simulator, by the operator, or by nobody."""

from trundle.launch.running.guard.room import REQUEST
from trundle.launch.running.job import Job
from trundle.launch.running.journal import Journal
from trundle.launch.wiring.backends import Connection
from trundle.robot.errors import Halted

UNANSWERED = (
    "Nobody is here to do so. Learning goes on, but nothing is verified or rolled back until "
    "there is something to push."
)


class BoxHelper:
    def __init__(self, job: Job, connection: Connection, journal: Journal) -> None:
        self._operator, self._rig = job.operator, job.config.rig
        self._simulator = connection.scene or connection.model
        self._journal = journal
        self._said = False

    def __call__(self) -> bool:
        self._journal.event("boxes", REQUEST)
        if self._simulator and self._rig.put_back(self._simulator):
            self._journal.event("pause", "The simulator put the boxes back.")
            return True
        if not self._simulator and self._operator.attends():
            self._operator.say(REQUEST)
            raise Halted("the guard asked for the boxes.")  # The session pauses, motors off.
        if not self._said:
            self._operator.say(f"{REQUEST} {UNANSWERED}")
            self._said = True
        return False
