"""Simulates short stretches of a log, each from the start that suits it: multiple shooting."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from trundle.drivers.arduino.cartpole import LEAD_S
from trundle.launch.commands.calibration.fitting import Unknown, Values
from trundle.launch.commands.calibration.record import Record
from trundle.launch.commands.calibration.series import Series, samples_of
from trundle.launch.commands.calibration.settings import setting_to_fit, simulated, usual
from trundle.launch.config.config import Config
from trundle.launch.rigs.cartpole.calibration.replay import SUBSTEPS, Replay
from trundle.launch.rigs.cartpole.calibration.shooting import nearest_paths
from trundle.robot import InputError
from trundle.robot.arrays import Floats
from trundle.robot.cartpole import Body
from trundle.robot.cartpole.reading import force_of
from trundle.sim.fast.cartpole.model import typical_mechanics

DELAY, FREE_SPEED = "world.delay_s", "serial.free_speed_m_per_s"
POSITION_NOISE, ANGLE_NOISE = "world.position_noise_m", "world.angle_noise_deg"
ANGLE_ZERO = "angle_zero_rad"

LONGEST_DELAY_S, LONGEST_SMOOTHING_S = 0.24, 0.1
HANGING_STRETCH_S, UPRIGHT_STRETCH_S = 1.0, 0.4  # Upright, any error soon grows without bound.
LEAST_STRETCHES = 2
LEAST_MOTION_M = 0.002

REMARKS = {
    "world.motor_gain": "Known only as a ratio to robot.cart_mass_kg, like every force and mass.",
    "robot.cart_mass_kg": "Only ratios of forces and masses show, so this is the unit. Weigh it.",
    "world.dead_band_n": "Every push has one size, so world.motor_gain takes it in.",
    "world.jitter_s": "world.delay_s takes in its mean.",
    **dict.fromkeys(
        ("world.velocity_noise_m_per_s", "world.rate_noise_deg_per_s"),
        "A driver works speeds out from positions, and only the positions are fitted.",
    ),
    **dict.fromkeys(
        ("world.position_step_m", "world.angle_step_deg"), "Take them from the encoders' counts."
    ),
}


class Sensor(NamedTuple):
    label: str
    column: int  # Of a path.
    per_si_unit: float
    precision: float
    noise_key: str
    # What a few milliseconds of jitter in each push leave. A balanced pole moves little more.
    jitter: float


SENSORS = (
    Sensor("cart position, m", 0, 1.0, precision=1e-4, noise_key=POSITION_NOISE, jitter=0.0008),
    Sensor(
        "pole angle, degrees", 1, math.degrees(1), precision=0.02, noise_key=ANGLE_NOISE, jitter=0.1
    ),
)


class CartPoleStudy:
    def __init__(self, config: Config, record: Record) -> None:
        self._config = config
        self._body: Body = config.rig.body
        # Such a driver adds to each push what the motor's back EMF took, by a speed that is old.
        serial: Any = config.serial.settings if config.serial and record.through_driver else None
        self._motor = serial if hasattr(serial, "free_speed_m_per_s") else None
        stretches = list(self._stretches(record))
        if len(stretches) < LEAST_STRETCHES:
            raise InputError(
                f"its trials are too short: a fit needs several of {UPRIGHT_STRETCH_S:g} s or "
                "more. Give a longer run, or use --port."
            )
        self._states, self._asked_n = map(np.array, zip(*stretches, strict=True))
        self._sensed = self._states[:, :, ::2]  # The position and the angle.
        if np.ptp(self._sensed[:, :, 0], axis=1).max() < LEAST_MOTION_M:
            raise InputError(
                "it shows no motion of the cart. Check its motor and encoder with `trundle check`."
            )
        self._numbers = np.repeat(np.arange(len(stretches)), self._states.shape[1])
        self._straight = _straightened(self._sensed)
        self._smoothing_s = self._age_of_velocities_s() if record.through_driver else 0.0
        self.unknowns, self.remarks = self._unknowns(), REMARKS
        # A fit comes back to one point for each slope, and the sensors' noise changes no path.
        self._paths = lru_cache(len(self.unknowns))(self._simulated_paths)

    def compare(self, values: Values) -> list[Series]:
        paths = self._paths(self._replay(values), values[ANGLE_ZERO])
        return [series for sensor in SENSORS for series in self._compared(sensor, paths, values)]

    def _compared(self, sensor: Sensor, paths: Floats, values: Values) -> tuple[Series, Series]:
        """Return the series of what one sensor read, and that of its noise."""
        robot, simulator, baseline = (
            sensor.per_si_unit * each[:, :, sensor.column]
            for each in (self._sensed, paths, self._straight)
        )
        noise = values[sensor.noise_key]
        motion = Series(
            sensor.label,
            robot.ravel(),
            simulator.ravel(),
            self._numbers,
            sensor.precision,
            noise=math.hypot(noise, sensor.jitter),
            baseline=baseline.ravel(),
        )
        # Errors of the mechanics are smooth, and those of a sensor are not.
        jolts = np.sqrt(np.mean(np.diff(simulator - robot, 2) ** 2, axis=1) / 6)
        label, stretches = f"noise of {sensor.label}", np.arange(len(jolts))
        return motion, samples_of(label, jolts, noise, stretches, sensor.precision)

    def _unknowns(self) -> list[Unknown]:
        config, force_n, period_s = self._config, self._body.force_n, self._body.period_s
        unknown = partial(setting_to_fit, config)

        def multiple(key: str, most: float, rugged: bool = False) -> Unknown:
            value = usual(config, key)
            return unknown(key, (value / most, value * most), spread=value / 2, rugged=rugged)

        def friction(key: str, spread: float) -> Unknown:
            bounds = 0, 4 * spread
            return unknown(key, bounds, spread, least_margin=spread / 25, least_margin_share=0.1)

        pole_kg, half_m = usual(config, "robot.pole_mass_kg"), self._body.pole_half_length_m
        stiff_n_m_s = pole_kg * half_m**2  # Friction that all but stops a swing in a few seconds.
        unknowns = [
            unknown(
                DELAY,
                (0, LONGEST_DELAY_S),
                spread=0.1,
                least_margin=period_s / 4,
                close_enough=period_s,
                rugged=True,
            ),
            multiple("robot.pole_half_length_m", most=3, rugged=True),
            unknown("world.motor_gain", (0.1, 3), spread=0.5),
            multiple("robot.pole_mass_kg", most=5),
            friction("world.cart_friction_n", spread=force_n / 5),
            friction("world.pivot_friction_n_m_s", spread=stiff_n_m_s),
            unknown(POSITION_NOISE, (0, 0.02), spread=0.005, least_margin=1e-4),
            unknown(ANGLE_NOISE, (0, 5), spread=1, least_margin=0.05),
            # The pole may not have hung still at power-on.
            Unknown(ANGLE_ZERO, guess=0, low=-0.5, high=0.5, spread=0.2),
        ]
        return [*unknowns, multiple(FREE_SPEED, most=3)] if self._motor else unknowns

    def _stretches(self, record: Record) -> Iterator[tuple[Floats, Floats]]:
        """Yield the states of each stretch, and the forces asked for in it and just before it."""
        period_s = self._body.period_s
        upright = np.mean([math.cos(after.angle_rad) for _, after in record.moves()]) > 0
        steps = max(8, round((UPRIGHT_STRETCH_S if upright else HANGING_STRETCH_S) / period_s))
        earlier = math.ceil(LONGEST_DELAY_S / period_s)
        for trial in record.trials:
            states = np.array([reading[:4] for reading in trial])
            asked_n = np.array([force_of(each.action, self._body.force_n) for each in trial[1:]])
            states[:, 2] = np.unwrap(states[:, 2])
            if motor := self._motor:
                velocities = states[:-1, 1]  # The driver carries them forward, by its lead.
                gained = np.diff(velocities, prepend=velocities[:1])
                coming = velocities + LEAD_S * gained / period_s
                duties = motor.duty(asked_n, coming).clip(-motor.max_duty, motor.max_duty)
                asked_n = duties / motor.duty(1.0, 0.0)
            # Nothing pushed before a trial began. Before a part of one, nobody knows.
            asked_n = np.concatenate([np.zeros(earlier), asked_n])
            for first in range(0 if trial[0].action < 0 else earlier, len(trial) - steps, steps):
                yield states[first : first + steps + 1], asked_n[first : first + earlier + steps]

    def _replay(self, values: Values) -> Replay:
        body, track = simulated(self._config, values)
        mechanics = typical_mechanics(body, track)
        back_emf_n_s_per_m = self._motor.stall_force_n / values[FREE_SPEED] if self._motor else 0.0
        return Replay(
            mechanics=mechanics,
            motor_gain=track.motor_gain,
            dead_band_n=track.dead_band_n,
            cart_friction_n=track.cart_friction_n,
            reversal_m_per_s=body.force_n * mechanics.per_mass_kg * body.period_s / SUBSTEPS,
            pivot_friction_n_m_s=track.pivot_friction_n_m_s,
            period_s=body.period_s,
            lag_periods=(values[DELAY] - self._smoothing_s) / body.period_s,
            back_emf_n_s_per_m=back_emf_n_s_per_m,
        )

    def _simulated_paths(self, replay: Replay, zero_rad: float) -> Floats:
        zero: Floats = np.array([0, zero_rad])
        starts = self._states[:, 0] - [0, 0, zero_rad, 0]
        return nearest_paths(replay, starts, self._asked_n, self._sensed - zero) + zero

    def _age_of_velocities_s(self) -> float:
        """Return how long ago the cart's positions gave the speed that the driver reports now."""
        period_s, steps = self._body.period_s, np.arange(self._states.shape[1])
        slopes, now = np.diff(self._sensed[:, :, 0]) / period_s, steps[len(steps) // 3 : -1]

        def mismatch(age_s: float) -> float:
            then = [np.interp(now - age_s / period_s, steps[1:] - 0.5, row) for row in slopes]
            return float(np.linalg.norm(self._states[:, now, 1] - then))

        bounds_s = (0, LONGEST_SMOOTHING_S)
        return float(minimize_scalar(mismatch, bounds=bounds_s, options={"xatol": 5e-4}).x)


def _straightened(sensed: Floats) -> Floats:
    """Return the straight lines that fit each stretch, which need no mechanics."""
    line = np.vander(np.arange(sensed.shape[1]), 2)
    straight: Floats = line @ np.linalg.pinv(line) @ sensed
    return straight
