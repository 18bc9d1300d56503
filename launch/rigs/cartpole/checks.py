"""The cart-pole's keys and checks."""

import math
from collections.abc import Iterator

from trundle.drivers.arduino.cartpole import LEFT_SWITCH, RIGHT_SWITCH, ArduinoCart
from trundle.launch.commands.workshop.checks import Checks
from trundle.launch.commands.workshop.examination import Examination
from trundle.launch.commands.workshop.findings import (
    Finding,
    counts_backward,
    encoder,
    judged,
    motor,
    switch,
)
from trundle.robot.cartpole import Body, Cart, Push

PULSE_S = 0.12
COAST_S = 0.3
LEAST_ROLL_M = 0.003
LEAST_SWING_RAD = math.radians(0.5)


def _sensors(exam: Examination) -> Iterator[Finding]:
    cart: Cart = exam.connection.device
    state = cart.state()
    detail = f"cart at {state.position_m:+.3f} m, pole at {math.degrees(state.angle_rad):+.0f} deg"
    yield judged("samples", math.isfinite(sum(state)), detail, "Check the encoders' wires.")
    if isinstance(cart, ArduinoCart):  # `Cart` has no switches: they are a driver's own means.
        yield _limit_switch(exam, cart, "left switch", LEFT_SWITCH)
        yield _limit_switch(exam, cart, "right switch", RIGHT_SWITCH)


def _limit_switch(exam: Examination, cart: ArduinoCart, subject: str, bit: int) -> Finding:
    def pressed() -> bool:
        cart.state()
        return bool(cart.link.newest.switches & bit)

    if pressed():
        remedy = "Move the cart off it. A broken wire reads as pressed, too."
        return Finding(subject, False, "pressed", remedy)
    felt = exam.by_hand(f"Press the {subject}.", pressed)
    return switch(subject, felt, "Check its wires, and that the two are not swapped.")


def _motors(exam: Examination) -> Iterator[Finding]:
    body: Body = exam.config.rig.body
    cart: Cart = exam.connection.device
    robot = exam.connection.robot
    verdict = exam.witness("Did the cart go to the right?", lambda scene: scene.state().position_m)
    robot.arm()
    before = cart.state()
    for _ in range(math.ceil(PULSE_S / body.period_s)):
        cart.push(body.force_n)
        exam.connection.clock.sleep(body.period_s)
    swung_rad = math.remainder(cart.state().angle_rad - before.angle_rad, math.tau)
    exam.idle(COAST_S)
    robot.disarm()
    counted_m, seen = cart.state().position_m - before.position_m, verdict()

    reverse = "Swap the motor's two wires."  # No setting would reverse the limit switches too.
    rolled, swung = abs(counted_m) >= LEAST_ROLL_M, abs(swung_rad) >= LEAST_SWING_RAD
    yield motor("cart motor", seen, rolled, reverse)
    # A hanging pole's tip lags behind the cart, so a push to the right turns it clockwise.
    pole_wrong = rolled and swung and (swung_rad > 0) != (seen is not False)
    wrong = counts_backward(seen, counted_m, LEAST_ROLL_M), pole_wrong
    reverse = exam.reversing("encoder_signs", "swap the encoder's two signal wires", wrong)
    yield encoder("cart encoder", seen, counted_m, LEAST_ROLL_M, reverse)
    if not rolled:
        return
    detail = f"swung {math.degrees(swung_rad):+.1f} deg"
    if not swung:
        yield Finding("pole encoder", False, detail, "Check its wires, and its grip on the pole.")
    else:
        yield judged("pole encoder", not pole_wrong, detail, reverse)


CHECKS = Checks(
    keys={"a": Push.LEFT, "d": Push.RIGHT},
    most_round_trip_s=0.04,
    sensors=_sensors,
    preparation=lambda exam: (
        "Put the cart in the middle, let the pole hang still, and watch which way the cart jerks."
    ),
    motors=_motors,
)
