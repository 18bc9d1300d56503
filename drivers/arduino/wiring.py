"""Puts a simulated rig on an emulated board's pins: motors, servos, encoders and sensors."""

import math
from typing import Protocol

import numpy as np

from trundle.drivers.arduino.emulator import Board, Wiring
from trundle.drivers.arduino.protocol import FULL_DUTY
from trundle.drivers.arduino.settings import CartPoleSettings, PusherSettings, StumpySettings
from trundle.drivers.arduino.sonar import ECHO_US_PER_M
from trundle.robot import cartpole, pusher, stumpy
from trundle.robot.controls import clamped

SERVO_RAD_PER_S = math.radians(300)
OVERRUN_M = 0.03  # From a limit switch to the end stop behind it.
RAISING_RAD_PER_S = 3.0
HELD_SPREAD_RAD = math.radians(2)


class PusherWiring(Wiring):
    def __init__(
        self,
        base: pusher.Base,
        body: pusher.Body,
        settings: PusherSettings,
        rng: np.random.Generator,
    ) -> None:
        self._base = base
        self._settings = settings
        base.enable()

    def run(self, board: Board, mean_outputs: tuple[float, float]) -> None:
        settings = self._settings
        left, right = map(self._speed_m_per_s, range(2), mean_outputs)
        self._base.drive((left + right) / 2, (right - left) / settings.track_m)
        odometry = self._base.odometry()
        swing_m = odometry.heading_rad * settings.track_m / 2
        board.counts = [
            sign * math.floor((odometry.travel_m + side * swing_m) * settings.counts_per_m)
            for side, sign in zip((-1, 1), settings.encoder_signs, strict=True)
        ]

    def ping(self, board: Board, sonar: int) -> None:
        range_m, bumper = self._base.echo(sonar)
        board.echoes_us[sonar] = range_m * ECHO_US_PER_M
        board.set_switches(bumper)

    def _speed_m_per_s(self, wheel: int, duty: float) -> float:
        settings = self._settings
        share = max(0, abs(duty) - settings.start_duty) / (FULL_DUTY - settings.start_duty)
        full_m_per_s = settings.full_speed_m_per_s * settings.emulator.motor_strengths[wheel]
        return settings.motor_signs[wheel] * math.copysign(share * full_m_per_s, duty)


class StumpyWiring(Wiring):
    """A servo runs at its top speed to where its pulses send it. Without pulses it stays put."""

    def __init__(
        self,
        crawler: stumpy.Crawler,
        body: stumpy.Body,
        settings: StumpySettings,
        rng: np.random.Generator,
    ) -> None:
        self._crawler = crawler
        self._settings = settings
        self._m_per_count = settings.m_per_count(body)
        crawler.enable()

    def run(self, board: Board, mean_outputs: tuple[float, float]) -> None:
        angles_rad = list(self._crawler.sample().angles)
        for joint, pulse_us in enumerate(board.outputs):
            if pulse_us:
                from_zero_us = pulse_us - self._settings.zero_us[joint]
                goal_rad = math.radians(from_zero_us / self._settings.us_per_deg[joint])
                most_rad = SERVO_RAD_PER_S * self._crawler.period_s
                angles_rad[joint] += clamped(goal_rad - angles_rad[joint], most_rad)
        self._crawler.drive(stumpy.Angles(*angles_rad))
        board.counts[0] = math.floor(self._crawler.sample().travel_m / self._m_per_count)


class SimulatedCart(Protocol):
    period_s: float

    def push(self, force_n: float) -> None: ...

    def state(self) -> cartpole.State: ...

    def true_state(self) -> cartpole.State: ...

    def place(self, state: cartpole.State) -> None: ...


class CartPoleWiring(Wiring):
    """It also plays the person, who lets the pole hang at the start of each session.

    Once the cart has found a switch, they raise and hold the pole whenever the motor is off.
    """

    def __init__(
        self,
        cart: SimulatedCart,
        body: cartpole.Body,
        settings: CartPoleSettings,
        rng: np.random.Generator,
    ) -> None:
        self.attended = True  # A test may send the person away.
        self._cart = cart
        self._settings = settings
        self._rng = rng
        self._session: int | None = None
        self._homed = False
        self._held_rad: float | None = None
        cart.place(cartpole.State(rng.uniform(-0.25, 0.25) * settings.travel_m, 0, math.pi, 0))

    def run(self, board: Board, mean_outputs: tuple[float, float]) -> None:
        settings, before = self._settings, self._cart.true_state()
        power = settings.emulator.motor_sign * mean_outputs[0] / FULL_DUTY
        drag = before.velocity_m_per_s / settings.free_speed_m_per_s
        self._cart.push(settings.stall_force_n * (power - drag))
        free = self._cart.true_state()
        state = self._handled(board, before.angle_rad, self._within_end_stops(free))
        if state != free:
            self._cart.place(state)
        cart_sign, pole_sign = settings.encoder_signs
        sensed = self._cart.state()
        turns = (sensed.angle_rad - math.pi) / math.tau
        board.counts = [
            cart_sign * round(sensed.position_m * settings.counts_per_m),
            pole_sign * round(turns * settings.counts_per_turn),
        ]
        end_m = settings.travel_m / 2
        board.set_switches((state.position_m <= -end_m) | (state.position_m >= end_m) << 1)

    def _within_end_stops(self, state: cartpole.State) -> cartpole.State:
        position_m = clamped(state.position_m, self._settings.travel_m / 2 + OVERRUN_M)
        if position_m == state.position_m:
            return state
        return state._replace(position_m=position_m, velocity_m_per_s=0.0)

    def _handled(self, board: Board, was_rad: float, state: cartpole.State) -> cartpole.State:
        if board.session != self._session:
            self._session, self._homed = board.session, False
            hanging_rad = was_rad + math.remainder(math.pi - was_rad, math.tau)
            return state._replace(angle_rad=hanging_rad, rate_rad_per_s=0.0)
        self._homed |= bool(board.switches)
        if board.motors_enabled or not (self._homed and self.attended):
            self._held_rad = None
            return state
        if self._held_rad is None:
            self._held_rad = self._rng.uniform(-HELD_SPREAD_RAD, HELD_SPREAD_RAD)
        to_go_rad = math.remainder(self._held_rad - was_rad, math.tau)
        angle_rad = was_rad + clamped(to_go_rad, RAISING_RAD_PER_S * self._cart.period_s)
        return state._replace(angle_rad=angle_rad, rate_rad_per_s=0.0)
