"""Bytes to and from a serial device. This is the only module that touches pyserial."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from trundle.robot.errors import InputError, LinkLost

if TYPE_CHECKING:
    from serial import Serial

BITS_PER_BYTE = 10  # 8N1: a start bit, eight data bits and a stop bit.
READ_BYTES = 4096
WRITE_DEADLINE_S = 0.1

T = TypeVar("T")

_URL_ERRORS = (ValueError, KeyError, NotImplementedError)  # pyserial's URL handlers differ.
if sys.platform == "win32":
    _PORT_ERRORS = (OSError,)
else:
    import termios

    _PORT_ERRORS = (OSError, termios.error)  # pyserial's own exception is an OSError.


class PortBusy(InputError):
    """Another program holds the port."""


class Port(Protocol):
    """A serial line, 8N1 without flow control. No call waits for the other end.

    Every method but `close` raises `LinkLost` once the line is gone.
    """

    def read(self) -> bytes:
        """Return what has arrived, which may be nothing."""

    def write(self, data: bytes) -> None:
        """Queue `data` for sending, or raise if that takes over `WRITE_DEADLINE_S`."""

    def discard_unsent(self) -> None:
        """Drop what is still queued, so that the next write goes out first."""

    def set_baud(self, baud: int) -> None: ...

    def close(self) -> None:
        """Let go of the line, dropping what is still queued. Closing twice is harmless."""


class PortInfo(NamedTuple):
    device: str
    description: str
    usb_identity: str | None  # Vendor, product and, where the adapter has one, serial number.


def wire_time_s(size_bytes: int, baud: int) -> float:
    return size_bytes * BITS_PER_BYTE / baud


def open_port(url: str) -> Port:
    """Open a device path or a pyserial URL, and lock out other programs that ask for the lock."""
    with _needing_pyserial():
        from serial import serial_for_url
    try:
        line = serial_for_url(url, timeout=0, write_timeout=WRITE_DEADLINE_S, exclusive=True)
    except (*_PORT_ERRORS, *_URL_ERRORS) as error:
        raise _refusal(url, error) from error
    return _SerialPort(url, line)


def list_ports() -> list[PortInfo]:
    """Return this machine's serial ports. None is opened."""
    with _needing_pyserial():
        from serial.tools.list_ports import comports
    return [
        PortInfo(
            port.device,
            port.description,
            f"{port.vid:04x}:{port.pid:04x} {port.serial_number or ''}".strip()
            if port.vid
            else None,
        )
        for port in sorted(comports())
    ]


def usb_identity(url: str) -> str | None:
    """Return the identity of the USB adapter behind a device's name, or a link to it."""
    names = {os.path.normcase(name) for name in (url, os.path.realpath(url))}  # com3 is COM3.
    ports = (port for port in list_ports() if os.path.normcase(port.device) in names)
    return next((port.usb_identity for port in ports), None)


def find_again(url: str, identity: str) -> str:
    """Return `url`, unless it has vanished and exactly one port has the identity that it had."""
    if "://" in url or usb_identity(url) or os.path.exists(url):
        return url
    found = [port.device for port in list_ports() if port.usb_identity == identity]
    return found[0] if len(found) == 1 else url


@contextmanager
def _needing_pyserial() -> Iterator[None]:
    """pyserial is imported on use, so that a namesake breaks nothing but real ports."""
    try:
        yield
    except ImportError as error:
        namesake = getattr(sys.modules.get("serial"), "__file__", None) or error
        raise InputError(
            f"`import serial` does not give pyserial ({namesake}). Rename any serial.py of your "
            "own, or run `pip uninstall serial` and then `pip install --force-reinstall pyserial`."
        ) from None


class _SerialPort:
    def __init__(self, url: str, line: "Serial") -> None:
        self._url = url
        self._line = line

    def read(self) -> bytes:
        return self._call(self._line.read, READ_BYTES)  # On a socket, `in_waiting` is 0 or 1.

    def write(self, data: bytes) -> None:
        self._call(self._line.write, data)

    def discard_unsent(self) -> None:
        self._call(self._line.reset_output_buffer)

    def set_baud(self, baud: int) -> None:
        self._call(setattr, self._line, "baudrate", baud)

    def close(self) -> None:
        with suppress(LinkLost):
            self.discard_unsent()  # Or the kernel waits up to 30 s for the queue to drain.
        with suppress(*_PORT_ERRORS):
            self._line.close()

    def _call(self, function: Callable[..., T], *args: object) -> T:
        try:
            return function(*args)
        except _PORT_ERRORS as error:
            raise LinkLost(
                f"the port '{self._url}' stopped working ({error}). Check the cable and the USB "
                "adapter, which may come back under another name."
            ) from error


def _refusal(url: str, error: BaseException) -> InputError:
    """Say why a port did not open. pyserial raises its own error while handling the real one."""
    cause = error.__context__ or error
    code, kind = _error_number(error, cause), InputError
    if "://" in url and isinstance(cause, ConnectionError | TimeoutError):
        advice = "nothing answers there. Start the serial server, and check its host and port."
    elif "://" in url:
        advice = "that is not a usable pyserial URL. Write it like socket://HOST:PORT."
    elif code in (errno.ENOENT, errno.ENODEV, errno.ENXIO):
        advice = "it does not exist. Plug the adapter in, and find its name with `trundle ports`."
    elif code in (errno.EAGAIN, errno.EBUSY):
        kind = PortBusy
        advice = "it is busy. Close the serial monitor or the earlier run that holds it."
    elif code in (errno.EACCES, errno.EPERM):
        advice = (
            "permission was denied. Join the group that owns it "
            "(often `sudo usermod -aG dialout $USER`), then log in again."
        )
    elif code in (errno.ENOTTY, errno.EISDIR):
        advice = "it is not a serial port. Give a device such as /dev/ttyUSB0 or COM3."
    else:
        advice = f"{error}. Check that it is plugged in and that no other program holds it."
    return kind(f"cannot open the port '{url}': {advice}")


def _error_number(error: BaseException, cause: BaseException) -> object:
    """On Windows, pyserial only quotes the real error, and a port in use denies access."""
    if "FileNotFoundError(" in str(error):
        return errno.ENOENT
    if "PermissionError(" in str(error):
        return errno.EBUSY
    return cause.args[0] if cause.args else None
