"""From an open port to a robot that is found, checked and set up, with its motors off."""

from collections import deque

from trundle.drivers.pioneer.driver import PioneerBase
from trundle.drivers.pioneer.link import POLL_PERIOD_S, TRIES, Link
from trundle.drivers.pioneer.models import MODELS, SONAR_ANGLES_DEG, Model
from trundle.drivers.pioneer.protocol import (
    ALL_BUMPERS,
    MM_PER_M,
    SIP_PERIOD_S,
    Command,
    Config,
    Sip,
    decode_config,
    decode_sip,
    decode_subclass,
    encode_command,
)
from trundle.drivers.pioneer.settings import SEARCHED_BAUD_RATES, PioneerSettings
from trundle.drivers.transport import Port
from trundle.robot.clock import Clock
from trundle.robot.errors import InputError, LinkLost
from trundle.robot.pusher import Base, Body

SEARCH_S = 5.0
QUIET_S = 1.5 * SIP_PERIOD_S
SETUP_REPEATS = 3  # Nothing confirms these commands, and one may be lost.

_USE_SONAR = "train and run with --set robot.bump=sonar"


def connect(port: Port, body: Body, clock: Clock, settings: PioneerSettings) -> Base:
    """Open a session with the Pioneer on `port`. The base owns the port; a failure closes it."""
    baud_rates = (settings.baud,) if settings.baud else SEARCHED_BAUD_RATES
    link = Link(port, clock)
    with link.closed_on_failure():
        model = _model(_find_robot(link, clock, baud_rates))
        _check_sonars(body)
        sip = link.ask(Command.OPEN, decode_sip, TRIES)
        config = sip and link.ask(Command.CONFIG, decode_config, TRIES)
        if not sip or not config:
            raise LinkLost(
                f"the {model.name} gave its name, but not its {'settings' if sip else 'status'}. "
                "Press its reset button, and check the cable."
            )
        if body.bump == "bumper":
            _check_bumpers(config, sip, settings.trust_bumpers)
        _set_up(link, body)
        base = PioneerBase(link, clock, model, sip)
        base.disable()  # A robot opens with its motors off, but the vendor's simulator does not.
    return base


def _find_robot(link: Link, clock: Clock, baud_rates: tuple[int, ...]) -> str:
    """Return the name of the robot's model, with the link at the robot's baud rate."""
    rates = deque(baud_rates)
    deadline_s = clock.now_s() + SEARCH_S
    while clock.now_s() < deadline_s:
        link.set_baud(rates[0])
        frames_before = link.decoder.frames
        if (subclass := _synchronise(link)) is not None:
            return subclass
        if link.decoder.frames == frames_before:  # Any good frame earns its rate another try.
            rates.rotate(-1)
    raise InputError(
        f"what is on this port is not a robot that answers as a Pioneer, at "
        f"{', '.join(map(str, sorted(baud_rates)))} baud. Switch the robot on, plug the cable into "
        "its HOST socket, and check the port's name. If it talks at another rate, set serial.baud."
    )


def _synchronise(link: Link) -> str | None:
    # To a session left open, SYNC0 is a PULSE, which revives its last motion. So end any such
    # session first, and go on only if its SIPs have ceased.
    link.end_session()
    if [payload for _ in link.polls(QUIET_S, POLL_PERIOD_S) for payload in link.receive()]:
        return None
    if _echoed(link, Command.SYNC0) and _echoed(link, Command.SYNC1):
        return link.ask(Command.SYNC2, decode_subclass, tries=1)
    return None


def _echoed(link: Link, command: Command) -> bool:
    echo = encode_command(command)
    return bool(link.ask(command, lambda payload: payload == echo or None, tries=1))


def _model(subclass: str) -> Model:
    if subclass not in MODELS:
        raise InputError(
            f"the robot is a {subclass!r}, whose body, sonars or units are not those of a Pioneer "
            f"DX. Connect one of: {', '.join(MODELS)}."
        )
    return MODELS[subclass]


def _check_sonars(body: Body) -> None:
    angles_deg = tuple(sonar.angle_deg for sonar in body.sonars)
    if angles_deg != SONAR_ANGLES_DEG:
        raise InputError(
            f"robot.sonars point at {angles_deg} degrees, but a Pioneer DX's point at "
            f"{SONAR_ANGLES_DEG}. Train and run with the launch file pusher-pioneer."
        )


def _check_bumpers(config: Config, at_rest: Sip, trusted: bool) -> None:
    if config.front_bumpers == 0:
        raise InputError(
            f"robot.bump is 'bumper', but this robot has no front bumpers. Instead, {_USE_SONAR}."
        )
    if config.front_bumpers is None and not trusted:
        raise InputError(
            "robot.bump is 'bumper', but this robot's firmware is too old to say whether it has "
            f"front bumpers. If it has, add --set serial.trust_bumpers=true. If not, {_USE_SONAR}."
        )
    if at_rest.front_bumpers == ALL_BUMPERS:
        raise InputError(
            "every front bumper reads as pressed, so their signals are probably inverted. "
            f"Correct that in the robot's stored settings, or {_USE_SONAR}."
        )


def _set_up(link: Link, body: Body) -> None:
    """Have the robot itself hold the body's speeds and ramps."""
    acceleration_mm_per_s2 = body.acceleration_m_per_s2 * MM_PER_M
    for _ in range(SETUP_REPEATS):
        link.send(Command.BUMPSTALL, 0)  # Never stop at contact: pushing is the task.
        link.send(Command.SETV, body.speed_m_per_s * MM_PER_M)
        link.send(Command.SETRV, body.turn_deg_per_s)
        for sign in (1, -1):
            link.send(Command.SETA, sign * acceleration_mm_per_s2)
            link.send(Command.SETRA, sign * body.turn_deg_per_s2)
