import sys
from contextlib import closing
from threading import Event

import numpy as np
import pytest

from trundle.drivers.emulation import Burst, EmulatedPort, Faults, corrupted, serve_on_pty
from trundle.drivers.transport import READ_BYTES, open_port
from trundle.robot import LinkLost, SimulatedClock

needs_pty = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty")


class Shouter:
    """Answers in capitals. At this rate a byte takes 1 ms."""

    baud = 10_000

    def __init__(self):
        self.faults = Faults()
        self.heard = b""
        self._outbox = []

    def receive(self, data):
        self.heard += data
        self._outbox.append(Burst(self._now_s, data.upper()))

    def advance(self, time_s):
        self._now_s = time_s
        bursts, self._outbox = self._outbox, []
        return bursts


@pytest.fixture
def line():
    emulator, clock = Shouter(), SimulatedClock()
    return emulator, clock, EmulatedPort(emulator, clock)


def test_bytes_take_their_time_on_the_wire_in_both_directions(line):
    _, clock, port = line
    port.write(b"hello")
    clock.sleep(0.009)
    assert port.read() == b""
    clock.sleep(0.002)
    assert port.read() == b"HELLO"


@pytest.mark.parametrize(("fault", "heard"), [("deaf", b""), ("mute", b"hello")])
def test_each_direction_can_be_cut_alone(line, fault, heard):
    emulator, clock, port = line
    setattr(emulator.faults, fault, True)
    port.write(b"hello")
    clock.sleep(1)
    assert (port.read(), emulator.heard) == (b"", heard)


def test_a_frozen_device_gets_what_was_queued_and_not_discarded(line):
    emulator, clock, port = line
    emulator.faults.frozen = True
    port.write(b"old")
    port.discard_unsent()
    port.write(b"new")
    clock.sleep(1)
    assert port.read() == b""
    emulator.faults.frozen = False
    assert port.read() == b"NEW"


def test_nothing_gets_through_at_the_wrong_baud_rate(line):
    emulator, clock, port = line
    port.set_baud(9600)
    port.write(b"hello")
    clock.sleep(1)
    assert (port.read(), emulator.heard) == (b"", b"")


def test_a_full_receive_buffer_keeps_the_oldest_bytes(line):
    _, clock, port = line
    port.write(b"a" * READ_BYTES)
    port.write(b"b")
    clock.sleep(60)
    assert port.read() == b"A" * READ_BYTES


def test_a_closed_port_is_a_lost_link(line):
    *_, port = line
    port.close()
    port.close()
    with pytest.raises(LinkLost):
        port.read()


def test_corruption_drops_inserts_and_flips():
    rng = np.random.default_rng(0)
    damaged = {corrupted(b"frame", rng) for _ in range(200)}
    assert {len(data) for data in damaged} == {4, 5, 6}
    assert b"frame" not in damaged


def echoes_of(words, seed, **faults):
    emulator, clock = Shouter(), SimulatedClock()
    emulator.faults = Faults(**faults)
    port = EmulatedPort(emulator, clock, np.random.default_rng(seed))
    answers = []
    for _ in range(words):
        port.write(b"HELLO")
        clock.sleep(1)
        answers.append(port.read())
    return answers


@pytest.mark.parametrize("fault", ["drop_share", "corrupt_share"])
def test_a_share_of_bursts_is_spoiled_in_each_direction_as_the_seed_says(fault):
    answers = echoes_of(500, 0, **{fault: 0.3})
    assert answers.count(b"HELLO") / 500 == pytest.approx(0.7**2, abs=0.07)
    assert (b"" in answers) == (fault == "drop_share")
    assert answers == echoes_of(500, 0, **{fault: 0.3}) != echoes_of(500, 1, **{fault: 0.3})


def test_a_delay_is_added_each_way_and_nothing_overtakes_or_recalls_it(line):
    emulator, clock, port = line
    emulator.faults.delay_s = 0.1
    port.write(b"a")
    clock.sleep(0.201)
    assert port.read() == b""
    clock.sleep(0.002)
    assert port.read() == b"A"
    port.write(b"b")
    clock.sleep(0.05)
    emulator.faults.delay_s = 0
    port.discard_unsent()
    port.write(b"c")
    clock.sleep(1)
    assert port.read() == b"BC"


def test_an_unplugged_cable_fails_every_call_and_loses_what_it_carried(line):
    emulator, clock, port = line
    port.write(b"lost")
    emulator.faults.unplugged = True
    clock.sleep(1)
    for call in (port.read, port.discard_unsent, lambda: port.write(b"x")):
        with pytest.raises(LinkLost, match="unplugged"):
            call()
    emulator.faults.unplugged = False
    port.write(b"back")
    clock.sleep(1)
    assert port.read() == b"BACK"


@needs_pty
def test_unplugging_takes_the_pty_away(wait_until):
    emulator = Shouter()
    with serve_on_pty(emulator) as path, closing(open_port(path)) as port:
        emulator.faults.unplugged = True
        with pytest.raises(LinkLost):
            wait_until(port.read, patience_s=20)


@needs_pty
def test_a_pty_serves_one_client_after_another(first_read):
    with serve_on_pty(Shouter()) as path:
        for _ in range(2):
            with closing(open_port(path)) as port:
                port.write(b"x")
                assert first_read(port) == b"X"


@needs_pty
def test_an_error_in_the_emulator_reaches_the_caller():
    emulator, reached = Shouter(), Event()

    def crash(data):
        reached.set()
        raise ValueError("a bug in the emulator")

    def talk():
        with serve_on_pty(emulator) as path, closing(open_port(path)) as port:
            port.write(b"x")
            reached.wait(10)

    emulator.receive = crash
    with pytest.raises(ValueError, match="a bug in the emulator"):
        talk()
