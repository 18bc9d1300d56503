"""A job that has been wired up: its agent, its disarmed robot and its counts."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from trundle.controllers.contract import Agent
from trundle.drivers.transport import usb_identity
from trundle.launch.config.launch import Launch
from trundle.launch.config.plugins import check_state
from trundle.launch.loop.loop import Loop, Unwatched, Watcher
from trundle.launch.loop.tally import Goal, Tally, tally
from trundle.launch.rigs.examiner import Examiner
from trundle.launch.running.job import Job
from trundle.launch.storage.timing import Timing
from trundle.launch.wiring.agent import build_agent
from trundle.launch.wiring.backends import Connection, connect
from trundle.launch.wiring.streams import Streams, streams
from trundle.robot.kernel import compiles, native

if TYPE_CHECKING:
    from trundle.launch.running.guard.guard import Guard


@dataclass(frozen=True)
class Stage:
    job: Job
    streams: Streams
    agent: Agent
    connection: Connection
    tally: Tally
    examiner: Examiner
    timing: Timing  # What it trains for. On a serial link, the check before arming measures that.
    usb: str | None  # The adapter's identity, by which a resumed run finds it again.
    guard: "Guard | None" = None

    def loop(self, watcher: Watcher) -> Loop:
        job, model = self.job, self.connection.model
        return Loop(
            world=model if model and _fuses(job, self.agent) else self.connection.robot,
            task=self.agent.task,
            controller=self.agent.controller,
            watcher=watcher if job.watched else Unwatched(),
            tally=self.tally,
            learning=job.learning,
            trial_steps=job.config.train.trial_steps,
            examiner=self.examiner,
        )

    def share_done(self) -> float:
        """Any thread may call this."""
        goal = self.guard.goal_of_run(self.job.goal) if self.guard else self.job.goal
        return min(1.0, max(self.tally.steps() / goal.steps, self.tally.trials() / goal.trials))


def wire(job: Job, cleanup: ExitStack) -> Stage:
    """Build the agent and try it, and only then open the robot. `cleanup` closes that."""
    config, launch = job.config, job.config.launch
    rngs, counts = streams(job.seed, job.learning), tally(len(job.columns()))
    agent = build_agent(config, rngs.controller)
    if not _fuses(job, agent):
        _rehearse(job)
    if job.recording:
        connection = job.recording.connection
    else:
        connection = connect(config, rngs, cleanup, learning=job.learning, trials_vary=True)
    return Stage(
        job=job,
        streams=rngs,
        agent=agent,
        connection=connection,
        tally=counts,
        examiner=config.rig.examiner(agent, counts.open_row),
        timing=config.timing,
        usb=usb_identity(str(launch.port)) if launch.on_hardware else None,
    )


def _fuses(job: Job, agent: Agent) -> bool:
    """Say whether the loop compiles whole, around the fast model."""
    return not job.watched and compiles((agent.task, agent.controller))


def _rehearse(job: Job) -> None:
    """Take a spare agent through two steps, so that all is compiled and tried before arming."""
    config, rngs = job.config, streams(job.seed, job.learning)
    backend = "fast" if config.launch.backend == "fast" else "mock"
    task, controller, _ = build_agent(config, rngs.controller)
    counts = tally(len(config.rig.measures), rows=2)
    with ExitStack() as cleanup:
        spare = replace(config, launch=Launch(config.path, backend))
        robot = connect(spare, rngs, cleanup, learning=job.learning).robot
        robot.arm()
        loop = native(Loop(robot, task, controller, Unwatched(), counts, job.learning, 2))
        for steps in (1, 2):
            loop.run(Goal(steps))
    check_state(controller, required=job.learning)
