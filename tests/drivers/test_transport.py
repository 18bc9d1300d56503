import errno
import os
import socket
import subprocess
import sys

import pytest
import serial

from trundle.drivers.transport import open_port
from trundle.robot import InputError, LinkLost

termios = pytest.importorskip("termios", reason="these tests need a pty")


@pytest.fixture
def pty():
    """The far end of a pty, and the path of its near end."""
    far, near = os.openpty()
    with os.fdopen(far, "r+b", buffering=0) as far_end:
        yield far_end, os.ttyname(near)
    os.close(near)


@pytest.fixture
def port(pty):
    port = open_port(pty[1])
    yield port
    port.close()


def test_every_byte_value_passes_unchanged_both_ways(pty, port, first_read):
    data = bytes(range(256))
    assert port.read() == b""
    pty[0].write(data)
    assert first_read(port) == data
    port.write(data)
    assert pty[0].read(256) == data


def test_a_socket_gives_all_that_has_arrived_in_one_read(first_read):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = open_port(f"socket://127.0.0.1:{server.getsockname()[1]}")
        with server.accept()[0] as peer:
            peer.sendall(b"many bytes")
            assert first_read(port) == b"many bytes"
            port.close()


def test_a_socket_that_refuses_is_named():
    with socket.socket() as bound_but_not_listening:
        bound_but_not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="nothing answers"):
            open_port(f"socket://127.0.0.1:{bound_but_not_listening.getsockname()[1]}")


def test_a_missing_port_is_named(tmp_path):
    with pytest.raises(InputError, match=r"ttyUSB9.*does not exist"):
        open_port(str(tmp_path / "ttyUSB9"))


def test_a_port_is_busy_until_it_is_closed(pty, port):
    with pytest.raises(InputError, match="busy"):
        open_port(pty[1])
    port.close()
    open_port(pty[1]).close()


def test_a_forbidden_port_names_the_group_to_join(pty, monkeypatch):
    def forbid(*_):  # File modes would not stop root.
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(os, "open", forbid)
    with pytest.raises(InputError, match="dialout"):
        open_port(pty[1])


@pytest.mark.parametrize(
    ("cause", "advice"),
    [
        ("PermissionError(13, 'Access is denied.', None, 5)", "it is busy"),
        ("FileNotFoundError(2, 'Cannot find the file.', None, 2)", "does not exist"),
    ],
)
def test_the_errors_of_windows_get_the_same_advice(monkeypatch, cause, advice):
    def refuse(line):  # As pyserial's serialwin32.py words it.
        raise serial.SerialException(f"could not open port {line.port!r}: {cause}")

    monkeypatch.setattr(serial.Serial, "open", refuse)
    with pytest.raises(InputError, match=advice):
        open_port("COM3")
    try:
        raise LinkLost("the guardian died.")
    except LinkLost:  # The controller takes the port over while it handles such an error.
        with pytest.raises(InputError, match=advice):
            open_port("COM3")


def test_a_file_or_a_folder_is_no_serial_port(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("keep me")
    for path in (notes, tmp_path):
        with pytest.raises(InputError, match="not a serial port"):
            open_port(str(path))
    assert notes.read_text() == "keep me"


@pytest.mark.parametrize("url", ["nonsense://x", "socket://", "loop://?colour=red"])
def test_a_bad_url_is_named(url):
    with pytest.raises(InputError, match="pyserial URL"):
        open_port(url)


@pytest.mark.parametrize(
    ("call", "args"),
    [("read", ()), ("write", (b"x",)), ("discard_unsent", ()), ("set_baud", (38400,))],
)
def test_a_pulled_cable_is_a_lost_link_in_every_call(pty, port, call, args):
    pty[0].close()
    with pytest.raises(LinkLost, match="Check the cable"):
        getattr(port, call)(*args)


@pytest.mark.parametrize("kind", [serial.SerialException, OSError, termios.error])
def test_every_kind_of_port_error_is_a_lost_link(port, monkeypatch, kind):
    def fail(*_):
        raise kind(errno.EIO, "Input/output error")

    monkeypatch.setattr(serial.Serial, "read", fail)
    with pytest.raises(LinkLost):
        port.read()


def test_a_write_to_a_device_that_stopped_reading_gives_up(port):
    with pytest.raises(LinkLost, match="timeout"):
        port.write(bytes(1_000_000))


def test_a_namesake_of_pyserial_is_named_and_breaks_only_real_ports(tmp_path):
    (tmp_path / "serial.py").touch()
    script = "from trundle.drivers.transport import open_port; print('fine'); open_port('loop://')"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "fine\n"
    for shown in ("InputError", "serial.py)", "pip uninstall serial"):
        assert shown in done.stderr
