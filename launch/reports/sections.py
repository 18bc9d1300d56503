"""The parts of a page that tell of one run."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from trundle.controllers.contract import Agent
from trundle.launch.config.config import Config, configure
from trundle.launch.reports import logged
from trundle.launch.reports.charts import chart
from trundle.launch.reports.reels import Frame, Reel, film, frames_wanted
from trundle.launch.reports.rollout import Rollout, rollout
from trundle.launch.reports.saved import SavedRun, checkpoint_of
from trundle.launch.storage import run_folder
from trundle.launch.storage.policy import Policy, learned_by, load_policy

REEL_CPU_S = 0.22
MOST_LISTED = 200


class Unvisited(NamedTuple):
    some: list[str]
    missed: int
    states: int


class Sections:
    """Each is worked out when it is asked for, so one that fails spoils no other."""

    def __init__(self, run: SavedRun, config: Config, say: Callable[[str], None]) -> None:
        self._run = run
        self._config = config
        self._say = say
        self._pictures = config.rig.pictures(config.rig)

    def reels(self, log: logged.Ends | None) -> list[Reel]:
        """Show the log if there is one. Otherwise play the same start before and after."""
        rig, trained = self._config.rig, self._run.trained
        if log and log.of("start"):
            reels = [Reel("The first steps, as logged", logged.opening(log, rig))]
            if os.path.isfile(scoring := self._run.folder / run_folder.SCORING_STEPS):
                frames = logged.opening(logged.ends_of(scoring), rig)
                reels.append(Reel("After learning, as logged in scoring", frames))
            elif len(log.of("step")) > frames_wanted(rig):
                reels.append(Reel("The last steps, as logged", logged.closing(log, rig)))
            return reels
        if not (trained and self._policy and self._policy.arrays):
            return [Reel(self._config.controller.name, self.final_frames())]
        before = self._frames(self._saved(run_folder.START_POLICY))
        return [Reel("Before learning", before), Reel("After learning", self.final_frames())]

    def final_frames(self) -> list[Frame]:
        return self._frames(self._policy)

    def learned(self) -> bytes | None:
        if (agent := self._learner) is None:
            return None
        return chart(lambda figure: self._pictures.draw_learned(figure, agent))

    def unvisited(self) -> Unvisited | None:
        found = self._pictures.unvisited(self._learner) if self._learner else None
        if not found:
            return None
        missed, states = found
        return Unvisited(list(missed[:MOST_LISTED]), len(missed), states)

    @cached_property
    def _policy(self) -> Policy | None:
        return self._saved(run_folder.POLICY) or self._saved(run_folder.START_POLICY)

    @cached_property
    def _learner(self) -> Agent | None:
        """Return the agent as training left it, memories and all, if it has learned anything."""
        agent = self._rollout(self._policy).agent
        if not (self._policy and learned_by(agent.controller)):
            return None
        if checkpoint := checkpoint_of(self._run.folder, self._say):
            checkpoint.restore({"controller": agent.controller}, {})
        self._policy.teach(agent.controller)
        return agent

    def _saved(self, name: str) -> Policy | None:
        path = self._run.folder / name
        return load_policy(path) if os.path.isfile(path) else None

    def _frames(self, policy: Policy | None) -> list[Frame]:
        return film(self._rollout(policy), frames_wanted(self._config.rig), REEL_CPU_S)

    def _rollout(self, policy: Policy | None) -> Rollout:
        config = configure(self._config.launch, policy, self._run.folder / run_folder.LAUNCH)
        return rollout(config, self._run.summary.seed or 0, policy)
