"""The guardian as a real process on a pty. benchmarks/stops.py measures how soon it acts."""

import os
import select
import signal
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from trundle.drivers.guardian.port import GuardedPort
from trundle.drivers.guardian.process import GuardianProcess
from trundle.drivers.transport import open_port
from trundle.robot import InputError, LinkLost, RealClock, RobotFault

termios = pytest.importorskip("termios", reason="these tests need a pty")

STOP = b"<stop>"
CONTROLLER = f"""
import sys
from trundle.drivers.guardian.port import GuardedPort, RenewingClock
from trundle.drivers.guardian.process import GuardianProcess
from trundle.robot import RealClock

port = GuardedPort(GuardianProcess(sys.argv[1], {STOP}), {STOP}, RealClock())
if sys.argv[2] == "leased":
    port.lease(600)
port.write(b"<go>")
RenewingClock(port, RealClock()).sleep(600)
"""


class Line:
    def __init__(self, stack):
        far, self.near = os.openpty()
        self.far = stack.enter_context(os.fdopen(far, "r+b", buffering=0))
        stack.callback(os.close, self.near)
        self.path, self._heard = os.ttyname(self.near), b""

    def until(self, wanted):
        """Return what came before `wanted`."""
        while wanted not in self._heard:
            assert select.select([self.far], [], [], 30)[0], f"{wanted} never came"
            self._heard += self.far.read(4096)
        before, _, self._heard = self._heard.partition(wanted)
        return before


@pytest.fixture
def line():
    with ExitStack() as stack:
        yield Line(stack)


@pytest.fixture
def guardian(line):
    return GuardianProcess(line.path, STOP)


@pytest.fixture
def port(guardian):
    with closing(GuardedPort(guardian, STOP, RealClock())) as port:
        yield port


def is_free(path):
    try:
        open_port(path).close()
    except InputError:
        return False
    return True


def test_it_is_the_ports_only_holder_until_it_is_closed(line, port, first_read):
    data = bytes(range(256))
    line.far.write(data)
    assert first_read(port) == data
    port.write(data)
    assert line.until(data) == b""
    with pytest.raises(InputError, match="busy"):
        GuardianProcess(line.path, STOP)
    port.close()
    assert is_free(line.path)
    with pytest.raises(LinkLost, match="closed"):
        port.read()


def test_a_pulled_cable_is_a_lost_link_in_every_call(line, port):
    line.far.close()
    for call in (port.read, port.discard_unsent, lambda: port.write(b"x")):
        with pytest.raises(LinkLost, match="Check the cable"):
            call()


@pytest.mark.parametrize(("mishap", "lease"), [("SIGKILL", "none"), ("SIGSTOP", "leased")])
def test_it_stops_the_robot_of_a_dead_or_frozen_controller(line, wait_until, mishap, lease):
    command = [sys.executable, "-c", CONTROLLER, line.path, lease]
    with subprocess.Popen(command, process_group=0) as controller:
        try:
            line.until(b"<go>")
            os.killpg(controller.pid, getattr(signal, mishap))  # As a shell does to a whole job.
            assert line.until(STOP) == b""
        finally:
            controller.kill()
    wait_until(lambda: is_free(line.path))


def test_it_outlasts_the_signals_that_end_its_controller(line, guardian, port):
    for signum in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP):
        guardian._process.send_signal(signum)
    port.write(b"<motors off>")
    assert line.until(b"<motors off>") == b""


@pytest.mark.parametrize("mishap", [signal.SIGKILL, signal.SIGSTOP])
def test_the_controller_takes_over_from_a_dead_or_frozen_guardian(line, guardian, port, mishap):
    port.set_baud(57600)
    guardian._process.send_signal(mishap)
    os.waitid(os.P_PID, guardian._process.pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT)
    with pytest.raises(RobotFault, match="died or froze"):
        port.write(b"<go>")
    assert line.until(STOP) == b""
    assert termios.tcgetattr(line.near)[4] == termios.B57600
    port.write(b"<motors off>")
    line.until(b"<motors off>")
    with pytest.raises(RobotFault, match="no longer has a guardian"):
        port.acknowledge()


def test_the_controller_waits_for_a_dead_guardians_port_to_come_free(line, guardian, monkeypatch):
    guardian.end()
    straggler = open_port(line.path)
    monkeypatch.setattr("time.sleep", lambda _: straggler.close())
    guardian.take_port().close()


def test_a_stop_that_neither_could_send_is_reported(line, guardian, port):
    guardian._process.kill()
    line.far.close()
    with pytest.raises(RobotFault) as fault:
        port.read()
    assert "could not be stopped" in fault.value.__notes__[0]


def test_it_imports_nothing_heavy():
    script = "import sys, trundle.drivers.guardian.__main__; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "numba", "pydantic"} & set(imported)
