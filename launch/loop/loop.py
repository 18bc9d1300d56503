"""The one control loop. It compiles whole around a fast model, and is plain Python on a robot."""

from typing import Any, NamedTuple, Protocol

from trundle.controllers import Controller, Ending, Task, Transition
from trundle.launch.loop.judging import judged
from trundle.launch.loop.tally import Goal, Tally
from trundle.launch.rigs.examiner import Examiner, Unexamined
from trundle.robot.interface import World
from trundle.robot.kernel import part


class Watcher(Protocol):
    """Sees every step, for the step log and the status line."""

    def began(self, observation: Any) -> None: ...

    def stepped(self, requested: Any, transition: Transition[Any, Any]) -> None: ...


@part
class Unwatched(NamedTuple):
    def began(self, observation: Any) -> None:
        pass

    def stepped(self, requested: Any, transition: Transition[Any, Any]) -> None:
        pass


@part
class Loop(NamedTuple):
    """Nothing is held between calls of `run`, so how a run is sliced never changes its result."""

    world: World[Any]
    task: Task[Any]
    controller: Controller[Any, Any]
    watcher: Watcher
    tally: Tally
    learning: bool
    trial_steps: int
    examiner: Examiner = Unexamined()

    def run(self, goal: Goal) -> None:
        """Take steps until the tally reaches the goal."""
        tally = self.tally
        while not tally.reached(goal):
            observation = self.resume_trial() if tally.trial_steps() else self.begin_trial()
            failed = cut = False
            for _ in range(min(goal.steps - tally.steps(), self.trial_steps - tally.trial_steps())):
                observation, failed = self.decide(observation)
                cut = getattr(observation, "truncated", False)  # By the world's own time limit.
                if failed or cut:
                    break
            tally.measure(self.world.measures())
            if failed or cut or tally.trial_steps() >= self.trial_steps:
                self.end_trial(Ending.FAILED if failed else Ending.TRUNCATED)

    def decide(self, before: Any) -> tuple[Any, bool]:
        """Act, judge, observe and learn. If the step raises, nothing is learned from it."""
        requested = self.controller.act(before, self.learning)
        reading = self.world.step(requested)
        reward, failed = judged(self.task, before, reading)
        transition = Transition(before, reading.action, reward, self.task.observe(reading), failed)
        if self.learning:
            self.controller.learn(transition)
        self.tally.add_step(reward)
        self.watcher.stepped(requested, transition)
        return transition.after, failed

    def begin_trial(self) -> Any:
        reading = self.world.reset()
        self.task.begin(reading)
        observation = self.task.observe(reading)
        self.watcher.began(observation)
        return observation

    def resume_trial(self) -> Any:
        return self.task.observe(self.world.read())

    def end_trial(self, ending: Ending) -> None:
        self.controller.end_trial(ending)
        if self.tally.trial_steps():
            self.examiner.examine(self.tally.steps())
            self.tally.end_trial(ending)
