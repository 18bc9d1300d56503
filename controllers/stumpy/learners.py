"""The general learners, with defaults for a world that is deterministic and pays in metres."""

from pydantic import Field

from trundle.controllers.contract import Recipe
from trundle.controllers.learning.model_based import (
    ModelSettings,
    OneBackupSettings,
    model_based,
    with_defaults,
)
from trundle.controllers.learning.q import QSettings, plain_q


class CrawlQSettings(QSettings):
    # At 1 this is the rule for deterministic worlds: Q(s, a) = r + gamma * max Q(s', a').
    alpha: float = Field(1, gt=0, le=1)
    gamma: float = Field(0.95, ge=0, lt=1)
    epsilon: float = Field(0.8, ge=0, le=1)


class CrawlModelSettings(ModelSettings):
    gamma: float = Field(0.99, ge=0, lt=1)  # At 0.95 a quicker, poorer stroke looks best.
    optimism: float = Field(2, ge=-1e9, le=1e9)  # The standard body's best return is about 0.8 m.


class CrawlOneBackupSettings(CrawlModelSettings, OneBackupSettings):
    optimism: float = Field(1, ge=-1e9, le=1e9)  # Single backups are slow to wear it off.


Q = Recipe(CrawlQSettings, plain_q)
MODEL_BASED = with_defaults(CrawlModelSettings) | {
    "one-backup": Recipe(CrawlOneBackupSettings, model_based)
}
