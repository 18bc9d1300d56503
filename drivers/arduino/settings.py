"""The `[serial]` section of a launch file whose driver is `arduino`, for each rig.

`board`, `name` and `max_duty` go into the sketch. The rest is the host's, and needs no upload.
"""

from typing import Literal

from pydantic import Field

from trundle.drivers.arduino.protocol import FULL_DUTY, NAME_BYTES, STOP_MS, Info, Rig
from trundle.robot import cartpole, pusher, stumpy
from trundle.robot.settings import Settings

Sign = Literal[1, -1]  # -1 stands for swapping two wires.


class ArduinoSettings(Settings):
    board: Literal["uno", "nano", "mega"] = "uno"
    name: str = Field("trundle", pattern=rf"^[A-Za-z0-9_-]{{1,{NAME_BYTES}}}$")


class PusherSettings(ArduinoSettings):
    max_duty: int = Field(FULL_DUTY, ge=1, le=FULL_DUTY)
    track_m: float = Field(0.2, ge=0.03, le=2)  # Between the wheels, as it acts in a turn.
    full_speed_m_per_s: float = Field(0.5, ge=0.02, le=5)  # Of a wheel, at a duty of 255.
    start_duty: int = Field(30, ge=0, lt=FULL_DUTY)  # Below this a wheel does not turn.
    counts_per_m: float = Field(5000, ge=100, le=100_000)
    motor_signs: tuple[Sign, Sign] = (1, 1)  # Left, right.
    encoder_signs: tuple[Sign, Sign] = (1, 1)

    def info(self, body: pusher.Body) -> Info:
        """Return what the sketch for this robot says of itself."""
        senses = len(body.sonars), 2 * body.encoders, int(body.bump == "bumper")
        return Info(Rig.PUSHER, *senses, STOP_MS, self.max_duty, self.name)


class StumpySettings(ArduinoSettings):
    zero_us: tuple[float, float] = (1350, 2400)  # Shoulder, elbow: the pulse at an angle of 0.
    us_per_deg: tuple[float, float] = (10, 10)  # Negative for a servo that turns the other way.
    counts_per_turn: int = Field(2400, ge=16, le=20_000)
    encoder_sign: Sign = 1

    def info(self, body: stumpy.Body) -> Info:
        return Info(Rig.STUMPY, 0, 1, 0, STOP_MS, 0, self.name)


class CartPoleSettings(ArduinoSettings):
    max_duty: int = Field(FULL_DUTY, ge=1, le=FULL_DUTY)
    stall_force_n: float = Field(15, gt=0, le=10_000)  # On a held cart, at a duty of 255.
    free_speed_m_per_s: float = Field(3, gt=0, le=20)  # At which that force has fallen to 0.
    travel_m: float = Field(0.8, ge=0.1, le=10)  # Of the cart, from one limit switch to the other.
    counts_per_m: float = Field(3333.3, ge=100, le=100_000)
    counts_per_turn: int = Field(2400, ge=100, le=20_000)  # Of the pole.
    motor_sign: Sign = 1
    encoder_signs: tuple[Sign, Sign] = (1, 1)  # Cart, pole.

    def info(self, body: cartpole.Body) -> Info:
        return Info(Rig.CARTPOLE, 0, 2, 2, STOP_MS, self.max_duty, self.name)
