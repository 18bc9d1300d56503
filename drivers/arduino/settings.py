"""The `[serial]` section of a launch file whose driver is `arduino`, for each rig.

`board`, `name` and `max_duty` go into the sketch. The rest is the host's, and needs no upload.
"""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from trundle.drivers.arduino.protocol import FULL_DUTY, NAME_BYTES, STOP_MS, Info, Rig
from trundle.drivers.emulation import LineSettings
from trundle.robot import cartpole, pusher, stumpy
from trundle.robot.settings import Settings

Sign = Literal[1, -1]  # -1 stands for swapping two wires.
Strength = Annotated[float, Field(ge=0, le=2)]


class EmulatorSettings(LineSettings):
    """The robot that `--port emulator` stands for."""

    built: dict[str, Any] = Field({})
    """Keys of `[serial]` in which the emulated robot differs."""


class ArduinoSettings(Settings):
    board: Literal["uno", "nano", "mega"] = "uno"
    """The board that the sketch is written for."""
    name: str = Field("trundle", pattern=rf"^[A-Za-z0-9_-]{{1,{NAME_BYTES}}}$")
    """The name that the board answers with, to tell robots apart."""
    emulator: EmulatorSettings = EmulatorSettings()
    """The robot that `--port emulator` stands for."""

    @model_validator(mode="after")
    def _check_built(self) -> Self:
        if self.emulator.built:
            self.as_built()
        return self

    def as_built(self) -> Self:
        """Return the settings that are true of the emulated robot."""
        table = self.model_dump()
        built = table["emulator"].pop("built")
        return self.model_validate(table | built)


class EmulatedPusher(EmulatorSettings):
    motor_strengths: tuple[Strength, Strength] = (1, 0.97)
    """The speed of the left motor and the right, against the stated one."""


class PusherSettings(ArduinoSettings):
    max_duty: int = Field(FULL_DUTY, ge=1, le=FULL_DUTY)
    """The board's own cap on a motor's duty, out of 255."""
    track_m: float = Field(0.2, ge=0.03, le=2)
    """The distance between the wheels, as it acts in a turn."""
    full_speed_m_per_s: float = Field(0.5, ge=0.02, le=5)
    """A wheel's speed at a duty of 255."""
    start_duty: int = Field(30, ge=0, lt=FULL_DUTY)
    """Below this duty a wheel does not turn."""
    counts_per_m: float = Field(5000, ge=100, le=100_000)
    """The encoder's edges in a metre."""
    motor_signs: tuple[Sign, Sign] = (1, 1)
    """Left and right: -1 for a motor that runs backwards."""
    encoder_signs: tuple[Sign, Sign] = (1, 1)
    """Left and right: -1 for an encoder that counts backwards."""
    emulator: EmulatedPusher = EmulatedPusher()
    """The robot that `--port emulator` stands for."""

    def duty(self, speed_m_per_s: float) -> float:
        """Return the duty at which a free wheel runs at this speed."""
        share = abs(speed_m_per_s) / self.full_speed_m_per_s
        duty = self.start_duty + share * (FULL_DUTY - self.start_duty) if share else 0.0
        return math.copysign(duty, speed_m_per_s)

    def info(self, body: pusher.Body) -> Info:
        """Return what the sketch for this robot says of itself."""
        senses = len(body.sonars), 2 * body.encoders, int(body.bump == "bumper")
        return Info(Rig.PUSHER, *senses, STOP_MS, self.max_duty, self.name)


class StumpySettings(ArduinoSettings):
    zero_us: tuple[float, float] = (1350, 2400)
    """Shoulder and elbow: the pulse at an angle of 0."""
    us_per_deg: tuple[float, float] = (10, 10)
    """Shoulder and elbow: the pulse for each degree, negative if it lowers the joint."""
    counts_per_turn: int = Field(2400, ge=16, le=20_000)
    """The encoder's edges in a turn of the wheel."""
    encoder_sign: Sign = 1
    """-1 for an encoder that counts backwards."""

    @field_validator("us_per_deg")
    @classmethod
    def _check_scales(cls, scales: tuple[float, float]) -> tuple[float, float]:
        if not all(1 <= abs(scale) <= 100 for scale in scales):
            raise ValueError("give each a size from 1 to 100. Most servos have about 10.")
        return scales

    def pulses_us(self, angles: stumpy.Angles) -> tuple[int, int]:
        shoulder_us, elbow_us = (
            round(zero_us + scale * math.degrees(angle_rad))
            for zero_us, scale, angle_rad in zip(self.zero_us, self.us_per_deg, angles, strict=True)
        )
        return shoulder_us, elbow_us

    def m_per_count(self, body: stumpy.Body) -> float:
        return self.encoder_sign * math.tau * body.wheel_radius_m / self.counts_per_turn

    def info(self, body: stumpy.Body) -> Info:
        return Info(Rig.STUMPY, 0, 1, 0, STOP_MS, 0, self.name)


class EmulatedCartPole(EmulatorSettings):
    motor_sign: Sign = 1
    """-1 for a motor that is wired backwards."""


class CartPoleSettings(ArduinoSettings):
    """The motor has no sign here: the board's limit switches need a positive duty to go right."""

    max_duty: int = Field(FULL_DUTY, ge=1, le=FULL_DUTY)
    """The board's own cap on a motor's duty, out of 255."""
    stall_force_n: float = Field(9, gt=0, le=10_000)
    """The force on a held cart, at a duty of 255."""
    free_speed_m_per_s: float = Field(1.6, gt=0, le=20)
    """The speed at which that force has fallen to 0."""
    travel_m: float = Field(0.8, ge=0.1, le=10)
    """The cart's travel, from one limit switch to the other."""
    counts_per_m: float = Field(3872, ge=100, le=100_000)
    """The encoder's edges in a metre."""
    counts_per_turn: int = Field(2400, ge=100, le=20_000)
    """The encoder's edges in a turn of the pole."""
    centring_duty: int = Field(60, ge=1, le=FULL_DUTY)
    """The duty at which the cart creeps between trials."""
    encoder_signs: tuple[Sign, Sign] = (1, 1)
    """Cart and pole: -1 for an encoder that counts backwards."""
    emulator: EmulatedCartPole = EmulatedCartPole()
    """The robot that `--port emulator` stands for."""

    def duty(self, force_n: float, velocity_m_per_s: float) -> float:
        """Return the duty that gives this force, over and above the motor's back EMF."""
        share = force_n / self.stall_force_n + velocity_m_per_s / self.free_speed_m_per_s
        return FULL_DUTY * share

    def info(self, body: cartpole.Body) -> Info:
        return Info(Rig.CARTPOLE, 0, 2, 2, STOP_MS, self.max_duty, self.name)
