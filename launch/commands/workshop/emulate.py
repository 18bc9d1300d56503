"""A virtual robot with physics, in real time, for any program to talk to."""

import inspect
import math
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import NamedTuple

from trundle.drivers.emulation import EmulatedPort
from trundle.drivers.emulation.injector import Injector
from trundle.drivers.emulation.servers import Plug, PtyPlug, SocketPlug, relay
from trundle.launch.config.config import Config
from trundle.launch.wiring.emulation import emulated
from trundle.launch.wiring.streams import streams
from trundle.robot import InputError, RealClock
from trundle.robot.errors import unknown

FAULTS = ("drop", "corrupt", "delay", "unplug", "reboot", "stall", "dead_sonar", "clear")


class Cue(NamedTuple):
    """A fault, and when it strikes."""

    time_s: float
    text: str
    name: str
    values: tuple[float, ...]


def serve(
    config: Config,
    seed: int,
    tcp_port: int | None,
    faults: Sequence[str],
    duration_s: float,
    on_ready: Callable[[str], None],
    say: Callable[[str], None],
) -> None:
    if not duration_s > 0:
        raise InputError(f"--seconds is {duration_s:g}. Give a time above 0.")
    cues = sorted(map(_cue, faults), key=lambda cue: cue.time_s)
    rngs = streams(seed, learning=False)
    with ExitStack() as cleanup:
        emulator, scene, where, _ = emulated(config, rngs, cleanup)
        saboteur = Injector(emulator, scene)
        for cue in cues:  # A dry run, so that a bad one is refused before any client connects.
            getattr(saboteur, cue.name)(*cue.values)
        saboteur.clear()
        plug = cleanup.enter_context(closing(_plug(tcp_port)))
        port = EmulatedPort(emulator, RealClock(), rngs.link)
        on_ready(plug.address)
        say(f"The {where} is at {plug.address}. Ctrl-C ends it.")
        relay(plug, port, partial(_wait, time.monotonic(), duration_s, cues, saboteur, say))


def _wait(
    started_s: float,
    duration_s: float,
    cues: list[Cue],
    saboteur: Injector,
    say: Callable[[str], None],
    pause_s: float,
) -> bool:
    time.sleep(pause_s)
    elapsed_s = time.monotonic() - started_s
    while cues and cues[0].time_s <= elapsed_s:
        cue = cues.pop(0)
        getattr(saboteur, cue.name)(*cue.values)
        say(f"{elapsed_s:.1f} s: {cue.text}")
    return elapsed_s >= duration_s


def _cue(text: str) -> Cue:
    """Read NAME[=VALUE][@SECONDS]."""
    fault, at, when = text.partition("@")
    name, equals, value = fault.partition("=")
    name = name.strip().lower().replace("-", "_")
    if name not in FAULTS:
        raise InputError(unknown("fault", name, FAULTS))
    try:
        cue = Cue(float(when) if at else 0.0, fault, name, (float(value),) if equals else ())
        inspect.signature(getattr(Injector, name)).bind(None, *cue.values)
        if 0 <= cue.time_s < math.inf:
            return cue
    except (ValueError, TypeError):
        pass
    raise InputError(
        f"--fault {text} cannot be read. Write it like drop=0.05, delay=0.1@5, dead_sonar=2 or "
        "unplug@30, where @ gives the seconds from the start."
    )


def _plug(tcp_port: int | None) -> Plug:
    if tcp_port is None and sys.platform != "win32":
        return PtyPlug()
    if tcp_port and not 0 < tcp_port < 2**16:
        raise InputError(f"there is no TCP port {tcp_port}. Give --tcp 0 for any free one.")
    try:
        return SocketPlug(tcp_port or 0)
    except OSError as error:
        raise InputError(
            f"cannot listen on TCP port {tcp_port} ({error}). Give --tcp 0 for any free one."
        ) from None
