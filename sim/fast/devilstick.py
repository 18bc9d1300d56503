"""A stick that is hit from side to side in a vertical plane, after Khandelwal and Mukherjee.

Each hit is an impulse at right angles to the stick, which then flies freely until it leans as far
the other way.
"""

import math
from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.robot.arrays import Floats, Ints
from trundle.robot.controls import saturated
from trundle.robot.devilstick import Arrival, Body, Hit, Reading
from trundle.robot.errors import InputError
from trundle.robot.kernel import part
from trundle.robot.settings import Settings
from trundle.sim import GRAVITY_M_PER_S2

ANGLE_RAD = math.pi / 6  # Of the stick above level, at a hit.
SWING_RAD = math.pi - 2 * ANGLE_RAD  # From one hit to the next.
LONGEST_FLIGHT_S = 0.6  # A stick that has not turned by then is lost.
START_SPREAD = (0.02, 0.02, 0.05, 0.05, 0.3)  # In the order and units of `Arrival`.


class Throws(Settings):
    throw_s: float = Field(0.3, ge=0.1, le=0.5)
    """Each trial begins as if the stick were being juggled with this long between hits."""
    start_spread: float = Field(1, ge=0, le=10)
    """Scales the error of that start: at most 2 cm, 5 cm/s and 0.3 rad/s."""
    impulse_noise: float = Field(0.02, ge=0, le=0.5)
    """The standard deviation of a hit's strength, as a share of it."""
    offset_noise_m: float = Field(0.002, ge=0, le=0.1)
    """The standard deviation of where a hit lands along the stick."""


@part
class Stick(NamedTuple):
    mass_kg: float
    inertia_kg_m2: float

    def after(self, arrival: Arrival, impulse_n_s: float, offset_m: float) -> tuple[Arrival, float]:
        """Return what the other hand sees of a hit, and how long the stick flew."""
        kick_m_per_s = impulse_n_s / self.mass_kg
        out_m_per_s = kick_m_per_s * math.sin(ANGLE_RAD) - arrival.out_m_per_s
        up_m_per_s = kick_m_per_s * math.cos(ANGLE_RAD) + arrival.up_m_per_s
        spin = impulse_n_s * offset_m / self.inertia_kg_m2 - arrival.spin_rad_per_s
        flight_s = SWING_RAD / spin if spin * LONGEST_FLIGHT_S > SWING_RAD else LONGEST_FLIGHT_S
        lost_m_per_s = GRAVITY_M_PER_S2 * flight_s
        out_m = out_m_per_s * flight_s - arrival.out_m
        up_m = arrival.up_m + (up_m_per_s - lost_m_per_s / 2) * flight_s
        return Arrival(out_m, up_m, out_m_per_s, up_m_per_s - lost_m_per_s, spin), flight_s


@part
class DevilStickModel(NamedTuple):
    latest: Floats  # An `Arrival`, its flight time, and the `Hit` that led to it.
    hits: Ints
    summed_error_m: Floats
    stick: Stick
    start: Arrival
    throw_s: float
    start_spread: float
    impulse_noise: float
    offset_noise_m: float
    most_impulse_n_s: float
    half_length_m: float
    reach_m: float
    rng: np.random.Generator

    def reset(self) -> Reading:
        self.place(self.start, self.throw_s, (0.0, 0.0))
        for place, spread in enumerate(START_SPREAD):
            self.latest[place] += self.start_spread * spread * self.rng.uniform(-1.0, 1.0)
        self.hits[0], self.summed_error_m[0] = 0, 0.0
        return self.read()

    def step(self, action: Hit) -> Reading:
        impulse_n_s = saturated(action[0], 0.0, self.most_impulse_n_s)
        offset_m = saturated(action[1], 0.0, self.half_length_m)
        given_n_s = impulse_n_s * max(0.0, 1 + self.impulse_noise * self.rng.standard_normal())
        landed_m = offset_m + self.offset_noise_m * self.rng.standard_normal()
        if abs(landed_m) > self.half_length_m:  # The hand has missed the stick.
            given_n_s = 0.0
        before = self.read().arrival
        arrival, flight_s = self.stick.after(before, given_n_s, landed_m)
        self.place(arrival, flight_s, (impulse_n_s, offset_m))
        self.hits[0] += 1
        self.summed_error_m[0] += math.hypot(before.out_m - self.start.out_m, before.up_m)
        return self.read()

    def read(self) -> Reading:
        n = self.latest
        arrival, flight_s, hit = Arrival(n[0], n[1], n[2], n[3], n[4]), n[5], (n[6], n[7])
        in_reach = abs(arrival.out_m) <= self.reach_m and abs(arrival.up_m) <= self.reach_m
        dropped = not (in_reach and flight_s < LONGEST_FLIGHT_S)
        return Reading(arrival, int(self.hits[0]), flight_s, dropped, hit)

    def measures(self) -> tuple[float]:
        return (self.summed_error_m[0],)

    def place(self, arrival: Arrival, flight_s: float, hit: Hit) -> None:
        for place, number in enumerate(arrival):
            self.latest[place] = number
        self.latest[5], self.latest[6], self.latest[7] = flight_s, hit[0], hit[1]


def steady_juggle(body: Body, flight_s: float) -> tuple[Arrival, Hit]:
    """Return the arrival and the hit that would repeat for ever, if nothing disturbed them."""
    up_m_per_s = GRAVITY_M_PER_S2 * flight_s / 2
    out_m_per_s, spin = up_m_per_s * math.tan(ANGLE_RAD), SWING_RAD / flight_s
    arrival = Arrival(out_m_per_s * flight_s / 2, 0.0, out_m_per_s, -up_m_per_s, spin)
    impulse_n_s = 2 * body.mass_kg * up_m_per_s / math.cos(ANGLE_RAD)
    return arrival, (impulse_n_s, 2 * spin * _stick(body).inertia_kg_m2 / impulse_n_s)


def check_can_be_juggled(body: Body, throws: Throws) -> None:
    arrival, (impulse_n_s, offset_m) = steady_juggle(body, throws.throw_s)
    if impulse_n_s >= body.most_impulse_n_s:
        cause = f"hits of {impulse_n_s:.3g} N s. Raise robot.most_impulse_n_s, or shorten"
    elif offset_m >= body.length_m / 2:
        cause = "hits beyond the stick's end. Lower robot.length_m, or lengthen"
    elif arrival.out_m >= body.reach_m:
        cause = f"a reach of {arrival.out_m:.3g} m. Raise robot.reach_m, or shorten"
    else:
        return
    raise InputError(f"juggling this stick at that pace needs {cause} world.throw_s.")


def devil_stick_model(body: Body, throws: Throws, rng: np.random.Generator) -> DevilStickModel:
    return DevilStickModel(
        latest=np.zeros(8),
        hits=np.zeros(1, np.int64),
        summed_error_m=np.zeros(1),
        stick=_stick(body),
        start=steady_juggle(body, throws.throw_s)[0],
        throw_s=throws.throw_s,
        start_spread=throws.start_spread,
        impulse_noise=throws.impulse_noise,
        offset_noise_m=throws.offset_noise_m,
        most_impulse_n_s=body.most_impulse_n_s,
        half_length_m=body.length_m / 2,
        reach_m=body.reach_m,
        rng=rng,
    )


def _stick(body: Body) -> Stick:
    return Stick(body.mass_kg, body.mass_kg * body.length_m**2 / 12)
