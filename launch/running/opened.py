"""A robot to work on directly, with no task or controller."""

from collections.abc import Iterator
from contextlib import contextmanager

from trundle.launch.config.config import Config
from trundle.launch.running.compiling import announcing_compilation
from trundle.launch.running.operator import Operator
from trundle.launch.running.signals import guarded
from trundle.launch.wiring.backends import Connection, connect
from trundle.launch.wiring.streams import streams
from trundle.robot import Clock


@contextmanager
def opened(
    config: Config,
    seed: int,
    clock: Clock | None = None,
    operator: Operator | None = None,
) -> Iterator[Connection]:
    """Connect, disarmed. The motors stop on the way out, and on any stop signal."""
    say = (operator or Operator()).say
    with (
        guarded(motors=config.launch.on_hardware) as (signals, cleanup),
        announcing_compilation(say),
    ):
        connection = connect(config, streams(seed, learning=False), cleanup, clock)
        signals.halt = connection.robot.halt
        if config.launch.on_hardware:
            connection.robot.on_request = say
        yield connection
