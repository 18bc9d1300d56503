"""Which of the sonars that were aimed at a surface heard it, and the odds of that."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from trundle.launch.commands.calibration.series import Series
from trundle.robot.arrays import Floats, Ints

BLIND_EDGE_M, GLANCING_EDGE_DEG = 0.01, 2.0  # Ranges and angles are known no better than this.
SQUARE_DEG = 55
MOST_GAPS_SHARE = 0.03


class Echoes(NamedTuple):
    ranges_m: Floats
    angles_deg: Floats  # Between the squarest ray and the surface.
    heard: Floats  # 1 or 0.
    stretches: Ints
    of_walls: bool  # Else the surfaces have ends, and a glancing echo cannot be told from a miss.

    def compare(self, dropout_share: float, blind_m: float, glancing_deg: float) -> Series:
        odds = (
            (1 - dropout_share)
            * expit((self.ranges_m - blind_m) / BLIND_EDGE_M)
            * expit((self.angles_deg - glancing_deg) / GLANCING_EDGE_DEG)
        )
        return Series("echoes", self.heard, odds, self.stretches, 0.1, is_motion=False)


def echoes(
    ranges_m: Floats,
    angles_deg: Floats,
    sensed_m: Floats,
    stretches: Ints,
    most_m: float,
    tolerance_m: float,
) -> Echoes:
    """Set what was sensed beside the ranges and angles at which a surface was expected."""
    aimed = (ranges_m > 2 * BLIND_EDGE_M) & (ranges_m < most_m)
    beyond_m, slack_m = sensed_m - ranges_m, ranges_m / 3 + tolerance_m
    heard, silent = abs(beyond_m) < slack_m, np.isinf(sensed_m)
    further = (beyond_m > slack_m) & ~silent  # Another ray of the cone found something else.
    square = aimed & (angles_deg > SQUARE_DEG)
    of_walls = bool(np.sum(further & square) <= MOST_GAPS_SHARE * np.sum(square))
    told = aimed & (heard | silent | (further & of_walls))
    rows, _ = np.nonzero(told)
    return Echoes(
        ranges_m[told], angles_deg[told], heard[told].astype(float), stretches[rows], of_walls
    )
