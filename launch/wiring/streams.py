"""One seed feeds separate random streams, so that no part's draws shift another's."""

from typing import NamedTuple

import numpy as np


class Streams(NamedTuple):
    world: np.random.Generator
    controller: np.random.Generator
    link: np.random.Generator


def streams(seed: int, learning: bool) -> Streams:
    """Scoring draws from other streams than training, so it never meets a start seen before."""
    return Streams(*np.random.default_rng([seed, learning]).spawn(len(Streams._fields)))
