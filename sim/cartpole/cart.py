"""A cart-pole's flaws, between its commands and any simulator's mechanics."""

import math
from abc import abstractmethod
from typing import NamedTuple, Protocol

import numpy as np

from trundle.robot.arrays import Floats
from trundle.robot.cartpole import Body, Cart, State
from trundle.robot.controls import clamped
from trundle.robot.kernel import part
from trundle.robot.ranges import ranges_in
from trundle.sim.cartpole.track import AT, Track, TrackFlaws, random_start
from trundle.sim.flaws.delay import Line, line
from trundle.sim.flaws.draws import Draws, draws
from trundle.sim.flaws.transducers import in_steps, motor_output, noise


class Plant(Protocol):
    def true_state(self) -> State: ...

    def advance(self, force_n: float, friction_n_m: float, duration_s: float) -> None:
        """Move under a net force on the cart, and a torque that brakes the pivot."""


@part
class CartFlaws(NamedTuple):
    """The errors of a reading are drawn once, so reading it twice gives the same."""

    draws: Draws
    line: Line
    errors: Floats  # A `State`.
    half_length_m: float

    def begin_trial(self) -> None:
        self.draws.draw()
        self.line.hold(0.0, 0.0)
        self.draw_errors()

    def push(self, plant: Plant, force_n: float) -> None:
        """Send a push, and take the plant through a period, piece by piece as pushes arrive."""
        drawn = self.draws.drawn
        force_n = motor_output(force_n, drawn[AT.motor_gain], drawn[AT.dead_band_n])
        self.line.send(force_n, 0.0, drawn[AT.delay_s], drawn[AT.jitter_s])
        since = 0.0
        while since < 1:
            force_n, _, until = self.line.stretch(since)
            duration_s, since = (until - since) * self.line.period_s, until
            sliding_n, turning_n_m = self.friction(plant.true_state(), force_n, duration_s)
            plant.advance(force_n - sliding_n, turning_n_m, duration_s)
        self.draw_errors()

    def friction(self, state: State, force_n: float, duration_s: float) -> tuple[float, float]:
        """Return the cart's and the pivot's. Neither does more than stop what it acts on."""
        drawn = self.draws.drawn
        stopping_n = force_n + drawn[AT.cart_mass_kg] * state.velocity_m_per_s / duration_s
        stopping_n_m_s = drawn[AT.pole_mass_kg] * self.half_length_m**2 / 3 / duration_s
        return (
            clamped(stopping_n, drawn[AT.cart_friction_n]),
            min(drawn[AT.pivot_friction_n_m_s], stopping_n_m_s) * state.rate_rad_per_s,
        )

    def draw_errors(self) -> None:
        drawn, errors, rng = self.draws.drawn, self.errors, self.draws.rng
        errors[0] = noise(drawn[AT.position_noise_m], rng)
        errors[1] = noise(drawn[AT.velocity_noise_m_per_s], rng)
        errors[2] = math.radians(noise(drawn[AT.angle_noise_deg], rng))
        errors[3] = math.radians(noise(drawn[AT.rate_noise_deg_per_s], rng))

    def sensed(self, state: State) -> State:
        drawn, errors = self.draws.drawn, self.errors
        return State(
            in_steps(state.position_m + errors[0], drawn[AT.position_step_m]),
            float(state.velocity_m_per_s + errors[1]),
            in_steps(state.angle_rad + errors[2], math.radians(drawn[AT.angle_step_deg])),
            float(state.rate_rad_per_s + errors[3]),
        )


def cart_flaws(body: Body, track: Track, rng: np.random.Generator, period_s: float) -> CartFlaws:
    return CartFlaws(
        draws(AT, track, body, rng),
        line(track, period_s, rng),
        np.zeros(4),
        body.pole_half_length_m,
    )


def is_flawed(body: Body, track: Track) -> bool:
    return track.differs_from(TrackFlaws()) or bool(ranges_in(body))


class SimulatedCart(Cart):
    """A `Plant` as a device. `state` is what its sensors give."""

    def __init__(self, body: Body, track: Track, rng: np.random.Generator, period_s: float) -> None:
        self.period_s = period_s
        self.flaws = cart_flaws(body, track, rng, period_s)
        self._flawed = is_flawed(body, track)
        self._start_spread, self._rng = track.start_spread, rng

    def push(self, force_n: float) -> None:
        if self._flawed:
            self.flaws.push(self, force_n)
        else:
            self.advance(force_n, 0.0, self.period_s)

    def state(self) -> State:
        return self.flaws.sensed(self.true_state()) if self._flawed else self.true_state()

    def stand_up(self) -> tuple[()]:
        self.place(random_start(self._start_spread, self._rng))
        self.redraw()
        return ()

    def redraw(self) -> None:
        """Draw the next trial's flaws and masses, and move nothing."""
        self.flaws.begin_trial()
        if self.flaws.draws.vary:
            self._weigh(*self.flaws.draws.drawn[[AT.cart_mass_kg, AT.pole_mass_kg]].tolist())

    def disable(self) -> None:
        self.flaws.line.hold(0.0, 0.0)

    @abstractmethod
    def true_state(self) -> State: ...

    @abstractmethod
    def place(self, state: State) -> None: ...

    @abstractmethod
    def advance(self, force_n: float, friction_n_m: float, duration_s: float) -> None: ...

    @abstractmethod
    def _weigh(self, cart_mass_kg: float, pole_mass_kg: float) -> None: ...
