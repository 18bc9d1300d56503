"""The frame around every message, in both directions: `00 COBS(payload crc32) 00`."""

import zlib

from cobs import cobs

DELIMITER = b"\0"
CRC_BYTES = 4
LONGEST_PIECE_BYTES = 60  # Between two delimiters: a sample with eight sonars.


def frame(payload: bytes) -> bytes:
    """The first delimiter parts the frame from any noise before it."""
    return DELIMITER + bytes(cobs.encode(payload + _crc(payload))) + DELIMITER


class FrameDecoder:
    """Recovers payloads from a noisy stream, however it is chunked."""

    def __init__(self) -> None:
        self.pending = b""  # Cut off once it is too long to be a frame.
        self.frames = 0
        self.bad_frames = 0

    def feed(self, chunk: bytes) -> list[bytes]:
        """Return the payloads that `chunk` completes."""
        *pieces, rest = (self.pending + chunk).split(DELIMITER)
        self.pending = rest[: LONGEST_PIECE_BYTES + 1]
        found = [_payload(piece) for piece in pieces if piece]
        payloads = [payload for payload in found if payload]
        self.frames += len(payloads)
        self.bad_frames += len(found) - len(payloads)
        return payloads


def _payload(piece: bytes) -> bytes:
    """Return the payload of an intact frame, or else nothing."""
    if len(piece) > LONGEST_PIECE_BYTES:
        return b""
    try:
        data: bytes = cobs.decode(piece)
    except cobs.DecodeError:
        return b""
    payload = data[:-CRC_BYTES]
    return payload if data[-CRC_BYTES:] == _crc(payload) else b""


def _crc(payload: bytes) -> bytes:
    return zlib.crc32(payload).to_bytes(CRC_BYTES, "little")
