"""The Pioneers that the driver knows. The figures are those of ARIA, the vendor's library."""

from typing import NamedTuple

SONAR_ANGLES_DEG = (90, 50, 30, 10, -10, -30, -50, -90)
SONAR_REACH_M = 5.0  # A range of this or more means that no echo came.


class Model(NamedTuple):
    """What the numbers in one model's status packets stand for."""

    name: str
    distance_unit_m: float
    range_unit_m: float
    turn_rad_per_m: float  # Heading gained as the wheels each roll a metre, in opposite ways.
    p2os: bool  # The oldest firmware, whose early versions do not report the motors' state.


MODELS = {
    model.name: model
    for model in (
        Model("p2dx", 0.840e-3, 0.268e-3, 5.6, p2os=True),
        Model("p2de", 0.969e-3, 0.268e-3, 5.6, p2os=True),
        Model("p2ce", 0.826e-3, 0.268e-3, 5.7, p2os=True),
        Model("p2d8", 0.485e-3, 1e-3, 5.6, p2os=False),
        Model("p2d8+", 0.485e-3, 1e-3, 5.6, p2os=False),
        Model("p3dx", 0.485e-3, 1e-3, 5.6, p2os=False),
        Model("p3dx-sh", 1e-3, 1e-3, 5.6, p2os=False),
    )
}
