"""The cart-pole on an Arduino: a force to a duty, counts to a state, and the start of a trial."""

import math
from collections.abc import Iterator

from trundle.drivers.arduino.device import ArduinoDevice
from trundle.drivers.arduino.link import POLL_PERIOD_S, Link
from trundle.drivers.arduino.protocol import OFF, SAMPLE_PERIOD_MS, STOP_MS, Rig
from trundle.drivers.arduino.settings import CartPoleSettings
from trundle.robot.cartpole import Body, Cart, State
from trundle.robot.controls import clamped
from trundle.robot.errors import InputError, RobotFault
from trundle.robot.ranges import middle

# With fewer, a velocity is mostly encoder steps, and a fitted model takes that noise for damping.
SLOPE_SAMPLES = 12
SMOOTHING_S = (SLOPE_SAMPLES - 1) / 2 * SAMPLE_PERIOD_MS[Rig.CARTPOLE] / 1000  # A velocity's age.
# From that time to the middle of a push. Back EMF that is cancelled so late acts as extra mass.
LEAD_S = 0.04
LEFT_SWITCH, RIGHT_SWITCH = 1, 2
SWITCH_REACH_M = 0.1  # A switch that reads as pressed further from its end than this is faulty.
LEAST_HEADWAY_M, HEADWAY_S = 0.01, 1.0
CENTRED_SHARE = 0.1  # Of the travel, either side of the middle.
UPRIGHT_RAD = math.radians(3)
HELD_SWAY_RAD, HELD_S = math.radians(1), 0.5
HANGING_SWAY_RAD, HANGING_S = math.radians(0.5), 2.0  # Longer than any bench pole's swing.

HANG = "Let the pole hang down, and keep clear: once it is still, the cart will find its track."
RAISE = "Raise the pole, and steady it with a fingertip. Let go when the cart starts."


class ArduinoCart(ArduinoDevice, Cart):
    """Its encoders only count, so the first trial begins by finding the zero of each."""

    def __init__(self, link: Link, body: Body, settings: CartPoleSettings) -> None:
        super().__init__(link, body, settings)
        _check_body(body, settings)
        self._settings = settings
        cart_sign, pole_sign = settings.encoder_signs
        self._m_per_count = cart_sign / settings.counts_per_m
        self._rad_per_count = pole_sign * math.tau / settings.counts_per_turn
        # Braked by its own motor, the cart goes on for this long at its last speed.
        mass_kg = middle(body.cart_mass_kg) + middle(body.pole_mass_kg)
        self._coast_s = mass_kg * settings.free_speed_m_per_s / settings.stall_force_n
        self._origin_m, self._origin_rad = 0.0, math.pi
        self._zeroed_in_session = 0
        self._given_s = link.now.time_s
        self._pushed_s, self._pushed_at_m_per_s = -math.inf, 0.0

    def push(self, force_n: float) -> None:
        self._check_finite(force_n)
        self.link.listen()
        if force_n:
            self._drive(self._settings.duty(force_n, self._coming_velocity_m_per_s()))
        else:
            self._drive(0)  # Brakes. To cancel the drag instead would let the cart run away.

    def state(self) -> State:
        """Wait for a sample that has not been given before, so that none is learned twice."""
        for _ in self.link.polls(math.inf, POLL_PERIOD_S):  # `listen` raises if none comes.
            self.link.listen()
            if self.link.now.time_s > self._given_s:
                break
        self._given_s = self.link.now.time_s
        state = self._state()
        if self._zeroed_in_session == self.link.sessions:
            self._check_switches(state.position_m)
        return state

    def stand_up(self) -> Iterator[str]:
        """Centre the cart, then leave the motor off while there are hands on the pole."""
        if not self.link.armed:
            return
        self.link.arm()  # The last trial's last push may have lapsed since.
        if self._zeroed_in_session != self.link.sessions:
            yield from self._find_zeros()
        while True:
            yield from self._centre()
            self.link.disarm()
            yield from self._wait_until_still(RAISE, HELD_SWAY_RAD, HELD_S, UPRIGHT_RAD)
            self.link.arm()
            if abs(self._state().position_m) < CENTRED_SHARE * self._settings.travel_m:
                return
            yield "The cart was moved off the middle. Let go: it is going back."

    def health(self) -> dict[str, float]:
        return super().health() | {"smoothing_s": SMOOTHING_S}

    def _state(self) -> State:
        cart, pole = self.link.now.counts
        return State(
            self._origin_m + cart * self._m_per_count,
            self._velocity_m_per_s(),
            math.remainder(self._origin_rad + pole * self._rad_per_count, math.tau),
            self.link.counts_per_s(1, SLOPE_SAMPLES) * self._rad_per_count,
        )

    def _velocity_m_per_s(self) -> float:
        return self.link.counts_per_s(0, SLOPE_SAMPLES) * self._m_per_count

    def _coming_velocity_m_per_s(self) -> float:
        """Return the velocity during this push, if it goes on changing as it has since the last."""
        now_s, now_m_per_s = self.link.now.time_s, self._velocity_m_per_s()
        gained_m_per_s, since_s = now_m_per_s - self._pushed_at_m_per_s, now_s - self._pushed_s
        self._pushed_s, self._pushed_at_m_per_s = now_s, now_m_per_s
        return now_m_per_s + LEAD_S * gained_m_per_s / since_s if since_s else now_m_per_s

    def _drive(self, duty: float) -> None:
        outputs = round(clamped(duty, self._settings.max_duty)), 0
        self.link.drive(outputs, at_rest=outputs == OFF)

    def _find_zeros(self) -> Iterator[str]:
        """A pole at rest hangs straight down, and the left switch marks the end of the travel."""
        yield from self._wait_until_still(HANG, HANGING_SWAY_RAD, HANGING_S, math.inf)
        self._origin_rad = math.pi - self.link.now.counts[1] * self._rad_per_count
        for _ in self._creep(-1):
            if self.link.newest.switches & LEFT_SWITCH:
                break
            yield ""
        self._origin_m = -self._settings.travel_m / 2 - self.link.now.counts[0] * self._m_per_count
        self._zeroed_in_session = self.link.sessions

    def _centre(self) -> Iterator[str]:
        direction = 1 if self._resting_place_m(self.state()) < 0 else -1
        for state in self._creep(direction):
            if direction * self._resting_place_m(state) >= 0:
                break
            yield ""

    def _resting_place_m(self, state: State) -> float:
        return state.position_m + state.velocity_m_per_s * self._coast_s

    def _creep(self, direction: int) -> Iterator[State]:
        """Drive slowly one way for as long as it is iterated. Raise if the cart does not follow."""
        mark_m, mark_s = self.state().position_m, self.link.now.time_s
        while True:
            state = self.state()
            self._drive(direction * self._settings.centring_duty)
            yield state
            made_m = direction * (state.position_m - mark_m)
            if made_m > LEAST_HEADWAY_M:
                mark_m, mark_s = state.position_m, self.link.now.time_s
            elif self.link.now.time_s - mark_s > HEADWAY_S:
                raise RobotFault(
                    "the cart went the wrong way. Find the reversed motor or encoder with "
                    "`trundle check`."
                    if made_m < -LEAST_HEADWAY_M
                    else "the cart does not move. Check the motor's power, the belt and the limit "
                    "switches, or raise serial.centring_duty."
                )

    def _wait_until_still(
        self, request: str, sway_rad: float, duration_s: float, most_angle_rad: float
    ) -> Iterator[str]:
        mark_rad, mark_s = self.state().angle_rad, self.link.now.time_s
        while self.link.now.time_s - mark_s < duration_s:
            self._drive(0)
            yield request
            angle_rad = self.state().angle_rad
            swayed_rad = abs(math.remainder(angle_rad - mark_rad, math.tau))
            if swayed_rad > sway_rad or abs(angle_rad) > most_angle_rad:
                mark_rad, mark_s = angle_rad, self.link.now.time_s

    def _check_switches(self, position_m: float) -> None:
        for switch, side, sign in ((LEFT_SWITCH, "left", -1), (RIGHT_SWITCH, "right", 1)):
            away_m = self._settings.travel_m / 2 - sign * position_m
            if self.link.newest.switches & switch and away_m > SWITCH_REACH_M:
                self._zeroed_in_session = 0
                raise RobotFault(
                    f"the {side} limit switch reads as pressed, with the cart {away_m:.2f} m from "
                    "it. Check its wires, the belt and serial.travel_m."
                )


def _check_body(body: Body, settings: CartPoleSettings) -> None:
    longest_period_s = STOP_MS / 1000 / 2
    if body.period_s >= longest_period_s:
        raise InputError(
            f"at robot.period_s = {body.period_s:g}, one lost command would trip the board's "
            f"{STOP_MS} ms stop. Set it below {longest_period_s:g}."
        )
    if (duty := settings.duty(body.force_n, 0)) > settings.max_duty:
        raise InputError(
            f"robot.force_n = {body.force_n:g} needs a duty of {duty:.0f}, over serial.max_duty = "
            f"{settings.max_duty}. Lower the force, or fit a stronger motor."
        )
