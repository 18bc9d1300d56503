"""Measures a serial link's delay, and keeps the link alive, with the motors off."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from statistics import median
from threading import Event, Thread

from trundle.launch.wiring.backends import Connection
from trundle.robot import RobotFault, SimulatedClock

MOST_PINGS = 9
MOST_MEASURING_S = 0.5
STAGGER_S = 0.0023  # Each gap is longer by this, or every ping would meet the samples in one phase.
KEEP_ALIVE_PERIOD_S = 0.2


def measure_delay_s(connection: Connection) -> float | None:
    """Return the delay of a disarmed robot, as `world.delay_s` means it, if its driver can tell.

    That is the median round trip, plus the age that the driver's smoothing gives a reading.
    """
    clock, device = connection.clock, connection.device
    deadline_s = clock.now_s() + MOST_MEASURING_S
    delays_s: list[float] = []
    while len(delays_s) < MOST_PINGS and clock.now_s() < deadline_s:
        clock.sleep(STAGGER_S * len(delays_s))
        device.ping()
        health = device.health()
        if not health.get("round_trip_s"):
            return None
        delays_s.append(health["round_trip_s"] + health.get("smoothing_s", 0.0))
    return round(median(delays_s), 3)


@contextmanager
def kept_alive(connection: Connection) -> Iterator[None]:
    """Ping a disarmed robot from another thread. Nothing else may use it meanwhile."""
    if isinstance(connection.clock, SimulatedClock):  # No time passes for an emulator.
        yield
        return
    done = Event()

    def keep() -> None:
        while not done.wait(KEEP_ALIVE_PERIOD_S):
            # A compiler may starve this thread into a timeout. Arming finds a real fault again.
            with suppress(RobotFault):
                connection.device.ping()

    keeper = Thread(target=keep, name="keep-alive")
    keeper.start()
    try:
        yield
    finally:
        done.set()
        keeper.join()
