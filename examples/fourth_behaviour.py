"""A fourth behaviour with its own reward. fourth_behaviour.toml gives it its place.

trundle train examples/fourth_behaviour.toml
"""

from trundle.robot.pusher import Body, Move, Reading


class WallAvoider:
    """Takes over in front of something too wide to be a box, and is paid for getting clear."""

    def __init__(self, body: Body) -> None:
        self.clear_m = body.far_m

    def applies(self, reading: Reading) -> bool:
        return not reading.bump and all(reading.far[2:6])

    def reward(self, before: Reading, after: Reading) -> float:
        if min(after.ranges_m[3:5]) < self.clear_m:
            return -1.0
        return 1.0 if after.action == Move.FORWARD else 0.0
