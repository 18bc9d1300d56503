"""The general learners, with defaults that suit a reward that comes only at failure."""

from pydantic import Field

from trundle.controllers.contract import Recipe
from trundle.controllers.learning.exploration import Strategy
from trundle.controllers.learning.model_based import (
    CertaintyEquivalentSettings,
    ModelSettings,
    SweepingSettings,
    model_based,
    with_defaults,
)
from trundle.controllers.learning.q import QSettings, plain_q


class BalanceQSettings(QSettings):
    gamma: float = Field(0.999, ge=0, lt=1)
    alpha: float = Field(0.35, gt=0, le=1)
    exploration: Strategy = "greedy"  # Values start at 0, the best possible, so it explores anyway.


class BalanceModelSettings(ModelSettings):
    gamma: float = Field(0.99, ge=0, lt=1)
    optimism: float = Field(0, ge=-1e9, le=1e9)
    memory: float = Field(100, ge=1)  # What follows a box depends on the policy, which changes.
    known_after: int = Field(5, ge=1, le=10**9)


# A model that forgets changes at every step, so planning must be held to what fits in one.
class BalanceSweepingSettings(BalanceModelSettings, SweepingSettings):
    backups: int = Field(10, ge=1, le=1_000_000)


class BalanceCertaintySettings(BalanceModelSettings, CertaintyEquivalentSettings):
    sweeps: int = Field(1, ge=1, le=10_000)


Q = Recipe(BalanceQSettings, plain_q)
MODEL_BASED = with_defaults(BalanceModelSettings) | {
    "certainty-equivalent": Recipe(BalanceCertaintySettings, model_based),
    "sweeping": Recipe(BalanceSweepingSettings, model_based),
}
