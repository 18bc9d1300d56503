"""Runs a guarded job one trial at a time, with the learner or a frozen policy driving."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from trundle.launch.loop.loop import Loop
from trundle.launch.loop.runner import Runner
from trundle.launch.loop.tally import FIRST_HELD, HELD_IN_A_ROW, REWARD, STEPS, UNLIMITED, Goal
from trundle.launch.running.guard.account import CONSEQUENCES, Verdict
from trundle.launch.running.guard.terms import FROZEN
from trundle.launch.running.journal import Journal

if TYPE_CHECKING:
    from trundle.launch.running.guard.guard import Guard

Helper = Callable[[], bool]  # Asks for the boxes, and says whether they are back. It may pause.
HOLDS = [HELD_IN_A_ROW, FIRST_HELD]  # train.hold_trials and solved_at_trial are about the learner.


class GuardedRunner:
    """Judges a trial by its length or by the task's reward. It never sees a simulator's truth."""

    def __init__(
        self,
        guard: "Guard",
        loop: Loop,
        journal: Journal,
        say: Callable[[str], None],
        helper: Helper,
    ) -> None:
        self._guard, self._ledger, self._tally = guard, guard.ledger, loop.tally
        self._trial_steps = loop.trial_steps
        self._learning = Runner(loop)
        self._frozen = Runner(loop._replace(controller=guard.spare, learning=False))
        self._journal, self._say, self._helper = journal, say, helper

    def compile(self) -> None:
        self._learning.compile()
        self._frozen.compile()

    def reached(self, goal: Goal) -> bool:
        return self._guard.reached(goal)

    def advance(self, goal: Goal, steps: int) -> None:
        ledger, tally = self._ledger, self._tally
        if ledger.room and ledger.room.asking:
            ledger.room.asking = False
            if self._helper():
                self.interrupt_trial()
            else:
                self._guard.hand_over()
            return
        if ledger.driver == "learner" and tally.reached(self._guard.goal_of_run(goal)):
            self._close()
            return
        self._journal.driver = ledger.driver
        tally.open_row[-len(FROZEN) :] = np.equal(FROZEN, ledger.driver)
        one_trial = Goal(trials=tally.trials() + 1)
        if ledger.driver == "learner":
            last_step = self._guard.goal_of_run(goal).steps
            self._learning.advance(one_trial._replace(steps=last_step), steps)
        else:
            last_step = UNLIMITED if self._guard.terms.checks_on_top else goal.steps
            self._advance_frozen(one_trial._replace(steps=last_step), steps)
        if tally.reached(one_trial):
            self._judge_trial()
            self._plan(closing=self._closing(goal))

    def interrupt_trial(self) -> None:
        """A person may have been in the room, so no pair of trials spans this."""
        self._cut_trial()
        if self._ledger.check:
            self._ledger.check.drop_half_pair()
        if self._ledger.room:
            self._ledger.room.tidied()
        self._guard.hand_over()

    def _advance_frozen(self, goal: Goal, steps: int) -> None:
        tally, check = self._tally, self._ledger.check
        most_steps = UNLIMITED
        if check and self._guard.by_survival and self._ledger.driver == "candidate":
            most_steps = check.long_enough()
        holds = tally.counts[HOLDS]
        self._frozen.advance(goal, min(steps, most_steps - tally.trial_steps()))
        if tally.trial_steps() >= most_steps:
            self._frozen.interrupt_trial()
        tally.counts[HOLDS] = holds

    def _cut_trial(self) -> None:
        if steps := self._tally.trial_steps():
            driving = self._learning if self._ledger.driver == "learner" else self._frozen
            driving.interrupt_trial()
            self._ledger.count(steps)

    def _judge_trial(self) -> None:
        steps, reward = int(self._tally.last_row[STEPS]), float(self._tally.last_row[REWARD])
        merit = float(steps) if self._guard.by_survival else reward
        if verdict := self._ledger.add_trial(merit, steps, failed=steps < self._trial_steps):
            self._conclude(verdict)

    def _closing(self, goal: Goal) -> bool:
        guard = self._guard
        return guard.terms.checks_on_top and self._tally.reached(guard.goal_of_run(goal))

    def _close(self) -> None:
        """The learner has had all its decisions, and only the closing check is left."""
        self._cut_trial()
        self._plan(closing=True)

    def _plan(self, closing: bool) -> None:
        ledger = self._ledger
        due = ledger.unchecked_steps() > 0 if closing else ledger.check_is_due()
        if due and not ledger.check and ledger.can_check():
            ledger.begin_check(closing)
            if self._guard.diverged():
                self._conclude("worse")
        self._guard.hand_over()

    def _conclude(self, verdict: Verdict) -> None:
        finding = self._guard.conclude(verdict)
        detail = f"{finding.described(self._guard.unit)}. {CONSEQUENCES[verdict]}"
        self._journal.event(verdict, detail)
        self._say(f"Guard, at step {finding.step:,}: {detail}")
