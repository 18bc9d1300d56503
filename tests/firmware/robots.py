"""The robots that the firmware is built for in these tests."""

from typing import Any, NamedTuple

from trundle.drivers.arduino.settings import CartPoleSettings, PusherSettings, StumpySettings
from trundle.robot import cartpole, pusher, stumpy


class Robot(NamedTuple):
    rig: str
    body: Any
    settings: Any
    outputs: tuple[int, int] = (0, 0)  # Within its limits, and not off.


def pusher_with(sonars, board="uno", max_duty=255, **senses):
    body = pusher.Body(sonars=[{"angle_deg": 40 - 20 * n} for n in range(sonars)], **senses)
    return Robot("pusher", body, PusherSettings(board=board, max_duty=max_duty), (120, -90))


ROBOTS = {
    "pusher": pusher_with(3, max_duty=200),  # Takes every pin of an Uno.
    "mega": pusher_with(8, "mega"),
    "five-sonars": pusher_with(5, encoders=False),
    "stumpy": Robot("stumpy", stumpy.Body(), StumpySettings(name="ten-chars_"), (1200, 1900)),
    "cartpole": Robot("cartpole", cartpole.Body(), CartPoleSettings(max_duty=200), (-150, 0)),
}
