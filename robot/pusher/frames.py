"""From one frame in the plane to another, for simulators and dead reckoning alike."""

from trundle.robot.kernel import kernel


@kernel
def rotated(x: float, y: float, cos: float, sin: float) -> tuple[float, float]:
    return cos * x - sin * y, sin * x + cos * y
