"""The general learners, with defaults that suit a reward that comes only at failure."""

from pydantic import Field

from trundle.controllers.contract import Recipe
from trundle.controllers.learning.exploration import Strategy
from trundle.controllers.learning.model_based import ModelSettings, with_defaults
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


Q = Recipe(BalanceQSettings, plain_q)
MODEL_BASED = with_defaults(BalanceModelSettings)
