"""Short films of a controller at work: sketches with captions."""

from typing import Any, NamedTuple

from trundle.controllers import Ending
from trundle.controllers.insight import explained, overhear
from trundle.launch.pictures.knowledge import behaviours_followed
from trundle.launch.pictures.sketch import Sketch
from trundle.launch.reports.rollout import Enough, Rollout
from trundle.launch.rigs.rig import Rig

LEAST_FRAMES, FILM_S = 100, 5.0
SHORTEST_FRAME_S, UNHURRIED_FRAME_S, LONGEST_FRAME_S = 0.02, 0.1, 0.6
HURRY = 4  # How many times faster than real time slower decisions are shown.
ENDINGS = {Ending.FAILED: "The trial has failed.", Ending.TRUNCATED: "The trial's time is up."}


class Frame(NamedTuple):
    sketch: Sketch
    status: str  # Where in the run this is.
    behaviour: str | None = None
    action: str = ""  # Taken from here. Empty at the end of a trial.
    reason: str = ""
    values: tuple[float, ...] | None = None


class Reel(NamedTuple):
    title: str
    frames: list[Frame]


def frame_s(rig: Rig) -> float:
    """Return how long to show a decision: in real time, unless that would be tedious."""
    real_s = max(rig.decision_s(), SHORTEST_FRAME_S)
    hurried_s = max(real_s / HURRY, UNHURRIED_FRAME_S)
    return min(real_s, hurried_s, LONGEST_FRAME_S)


def frames_wanted(rig: Rig) -> int:
    return max(LEAST_FRAMES, round(FILM_S / frame_s(rig)))


def film(rollout: Rollout, decisions: int, cpu_s: float) -> list[Frame]:
    """Film a frozen controller, trial after trial. A rig without a sketch gives no frames."""
    camera = _Camera(rollout, decisions)
    Rollout(rollout.config, camera, rollout.agent._replace(controller=camera)).play(
        decisions, cpu_s
    )
    return camera.frames


class _Camera:
    """Stands in for the controller and the world, to film each decision and each ending."""

    def __init__(self, rollout: Rollout, decisions: int) -> None:
        self.frames: list[Frame] = []
        self._rig, self._world, self._agent = rollout.config.rig, rollout.world, rollout.agent
        self._pictures = self._rig.pictures(self._rig)
        self._behaviours = behaviours_followed(rollout.config.controller.maker, rollout.agent)
        self._decisions_left = decisions
        self._trial, self._step = 1, 0
        self._reading: Any = None  # To sense it again would take as long as the step did.

    def reset(self) -> Any:
        self._reading = self._world.reset()
        return self._reading

    def step(self, action: Any) -> Any:
        self._reading = self._world.step(action)
        return self._reading

    def read(self) -> Any:
        return self._reading

    def measures(self) -> tuple[float, ...]:
        return self._world.measures()

    def act(self, observation: Any, explore: bool) -> Any:
        if not self._decisions_left:
            raise Enough
        controller = self._agent.controller
        frame = self._frame()
        appraisal, _ = overhear(controller, observation, explore)
        action = controller.act(observation, explore)
        seen = explained(appraisal, observation, self._behaviours, self._rig.actions, action)
        self.frames.append(
            frame._replace(
                behaviour=seen.behaviour,
                action=self._rig.action_name(action),
                reason=seen.reason,
                values=seen.values,
            )
        )
        self._decisions_left -= 1
        self._step += 1
        return action

    def learn(self, transition: Any) -> None:
        pass

    def end_trial(self, ending: Ending) -> None:
        self._agent.controller.end_trial(ending)
        self.frames.append(self._frame()._replace(reason=ENDINGS[ending]))
        self._trial, self._step = self._trial + 1, 0

    def _frame(self) -> Frame:
        rig, world = self._rig, self._world
        sketch = self._pictures.sketch(self._reading, rig.truth(world))
        if sketch is None:
            raise Enough
        status, column = f"trial {self._trial}, step {self._step}", rig.outcomes[0].column
        measured = dict(zip(rig.measures, world.measures(), strict=False))  # Without any marks.
        if column in measured and rig.outcomes[0].per == "steps":  # It mounts up in a trial.
            status += f", {column} = {measured[column]:.2f}"
        return Frame(sketch, status)
