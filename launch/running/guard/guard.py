"""Keeps the deployed policy and the best one, for any controller, as copies of its arrays."""

from typing import Any, NamedTuple

import numpy as np

from trundle.launch.config.config import Config
from trundle.launch.loop.tally import Goal, Tally
from trundle.launch.running.guard.account import Account, Finding, Verdict
from trundle.launch.running.guard.ledger import Ledger
from trundle.launch.running.guard.room import RoomWatch
from trundle.launch.running.guard.terms import Terms
from trundle.launch.storage.checkpoint import Checkpoint
from trundle.launch.storage.files import Arrays, fill
from trundle.launch.storage.policy import learned_by
from trundle.launch.storage.timing import Timing, timing_in
from trundle.launch.wiring.agent import build_agent
from trundle.robot.arrays import arrays_in

SPARE_STREAM = 2  # Beside those of scoring and training, 0 and 1.


class Kept:
    """A copy of what a controller has learned, in the form that a checkpoint stores."""

    def __init__(self, controller: object) -> None:
        self.state = {name: array.copy() for name, array in learned_by(controller).items()}


class Standing(NamedTuple):
    """The policy to save, were the run to end now."""

    arrays: Arrays
    account: Account


class Guard:
    """Frozen policies drive a spare controller, so a check leaves no mark on the learner."""

    def __init__(
        self, config: Config, seed: int, terms: Terms, learner: object, tally: Tally, timing: Timing
    ) -> None:
        """Take what the learner knows now as the deployed policy, trained for `timing`."""
        self.terms = terms
        self.by_survival = config.rig.solvable
        self.unit = "steps survived" if self.by_survival else "reward a trial"
        self.ledger = Ledger(
            room=RoomWatch() if terms.unreset_room else None, due_at=terms.first_stretch
        )
        self.deployed_timing = timing._replace(in_flight=config.timing.in_flight)
        self.generators = {"spare": np.random.default_rng([seed, SPARE_STREAM])}
        self.spare = build_agent(config, self.generators["spare"]).controller
        self._learner, self._tally = learner, tally
        self._deployed, self._best = Kept(learner), Kept(learner)
        self.owners = {"deployed": self._deployed, "best": self._best, "spare": self.spare}

    def about(self) -> dict[str, Any]:
        """Return what a checkpoint holds of the guard, besides its arrays and its generator."""
        state = {"ledger": self.ledger.model_dump(), "deployed_timing": self.deployed_timing}
        return self.terms._asdict() | state

    def restore(self, checkpoint: Checkpoint) -> None:
        checkpoint.restore(self.owners, self.generators)
        about = checkpoint.about["guard"]
        self.deployed_timing = Timing(*about["deployed_timing"])
        fresh, self.ledger = self.ledger, Ledger.model_validate(about["ledger"])
        if self.terms.holds_evidence_of(about):
            return
        saved, account = self.standing()  # Here, the best from there is the deployed policy.
        for kept in (self._deployed, self._best):
            fill(kept.state, saved, checkpoint.source)
        if account.saved == "learned":
            self.deployed_timing = timing_in(checkpoint.about)
        self.ledger = fresh.after(self.ledger)

    def goal_of_run(self, goal: Goal) -> Goal:
        """Return the goal in the tally's counts, which include the frozen trials."""
        if not self.terms.checks_on_top:
            return goal
        ledger = self.ledger
        return goal._replace(
            steps=goal.steps + ledger.frozen_steps, trials=goal.trials + ledger.frozen_trials
        )

    def reached(self, goal: Goal) -> bool:
        if not self.terms.checks_on_top:
            return self._tally.reached(goal)
        ledger = self.ledger
        if ledger.driver != "learner" or (ledger.room and ledger.room.asking):
            return False
        unchecked_steps = ledger.unchecked_steps() + self._tally.trial_steps()
        if unchecked_steps and ledger.can_check():  # The closing check is still to come.
            return False
        return self._tally.reached(self.goal_of_run(goal))

    def hand_over(self) -> None:
        """Choose who drives the next trial."""
        self.ledger.choose_driver()
        frozen = {"deployed": self._deployed, "candidate": self._learner, "best": self._best}
        if self.ledger.driver in frozen:
            _copy(frozen[self.ledger.driver], self.spare)

    def diverged(self) -> bool:
        """Say whether the learner holds NaN in an array that was finite when it was deployed."""
        learned = learned_by(self._learner)
        return any(
            np.isfinite(array).all() and np.isnan(learned[name]).any()
            for name, array in self._deployed.state.items()
        )

    def conclude(self, verdict: Verdict) -> Finding:
        """End the check under way, and act on it."""
        if verdict == "better":
            _copy(self._learner, self._best)
        elif verdict == "worse":
            # The spare has never learned, so this also clears traces, queues and replay memory.
            _copy(self._best, self.spare)
            pairs = zip(arrays_in(self._learner), arrays_in(self.spare), strict=True)
            for (_, target, _), (_, source, _) in pairs:
                target[...] = source
        return self.ledger.end_check(verdict)

    def standing(self) -> Standing:
        """A check that the end of the run cuts short counts, if it has proved enough already."""
        ledger, best, findings = self.ledger, learned_by(self._best), list(self.ledger.findings)
        if ledger.check and ledger.check.proof():
            best, findings = learned_by(self._learner), [*findings, ledger.finding("better")]
        verdicts = [finding.verdict for finding in findings]
        open_steps = self._tally.trial_steps() if ledger.driver == "learner" else 0
        learned_steps = ledger.learned_steps + open_steps
        account = Account(
            saved="learned" if "better" in verdicts else "deployed",
            unit=self.unit,
            learned_steps=learned_steps,
            frozen_steps=self._tally.steps() - learned_steps,
            unchecked_steps=learned_steps - (findings[-1].learned_steps if findings else 0),
            rollbacks=verdicts.count("worse"),
            requests_for_boxes=ledger.room.requests if ledger.room else 0,
            checks=findings,
        )
        return Standing(best, account)


def _copy(source: object, target: object) -> None:
    fill(learned_by(target), learned_by(source), "the guard's copy of the policy")
