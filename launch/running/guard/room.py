"""Tells a room whose boxes are all at the walls from a learner that has got worse."""

from pydantic import BaseModel

DRY_SHARE = 0.1  # A trial is dry if it earned no more than this share of the best trial so far.
DRY_TRIALS = 2
# A robot that circles one box earns the same in every trial, which is one sample and not many.
# So here trials are taken to vary by this share of their mean, about as they do in fresh rooms.
LEAST_SPREAD = 0.5

REQUEST = (
    "Even the trusted policy finds nothing to push, so the boxes are probably at the walls, "
    "or the robot is trapped. Please put them back in the open."
)


class RoomWatch(BaseModel):
    """A dry spell may be the learner's fault. It is the room's if trusted policies are dry too."""

    most_reward: float = 0.0
    dry_trials: int = 0  # In a row, whoever drove.
    dry_trusted_trials: int = 0  # Those among them that a trusted policy drove.
    asking: bool = False  # A request is still to be made.
    spent: bool = False  # The boxes were asked for, and have not been put back.
    reviving: bool = False  # In a spent room, the learner has just found something to push.
    may_ask: bool = True  # Not again until something has been pushed: asking did not help.
    requests: int = 0

    def add(self, reward: float, trusted: bool) -> None:
        self.most_reward = max(self.most_reward, reward)
        dry = reward <= DRY_SHARE * self.most_reward
        self.reviving = self.spent and not dry and not trusted
        if not dry:
            self.dry_trials = self.dry_trusted_trials = 0
            self.spent = self.spent and not trusted
            self.may_ask = not self.spent
            return
        self.dry_trials += 1
        self.dry_trusted_trials += trusted
        if self.dry_trusted_trials >= DRY_TRIALS:
            self.dry_trials = self.dry_trusted_trials = 0
            if self.may_ask:
                self.asking, self.spent, self.may_ask = True, True, False
                self.requests += 1

    def wants_scout(self) -> bool:
        """Say whether the best policy should have the next trial, to see what is left to push."""
        return self.reviving or (self.dry_trials >= DRY_TRIALS and self.may_ask)

    def tidied(self) -> None:
        self.dry_trials = self.dry_trusted_trials = 0
        self.asking = self.spent = self.reviving = False
