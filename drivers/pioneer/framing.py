"""The frame around every packet, in both directions: `FA FB count payload checksum`."""

HEADER = b"\xfa\xfb"
PREFIX_BYTES = len(HEADER) + 1  # The count byte covers what follows it.
CHECKSUM_BYTES = 2


def checksum(payload: bytes) -> bytes:
    """Add the payload up in big-endian pairs, and XOR in an odd last byte."""
    paired = len(payload) & ~1
    total = (sum(payload[0:paired:2]) << 8) + sum(payload[1:paired:2])
    return (total & 0xFFFF ^ sum(payload[paired:])).to_bytes(CHECKSUM_BYTES, "big")


def frame(payload: bytes) -> bytes:
    return HEADER + bytes([len(payload) + CHECKSUM_BYTES]) + payload + checksum(payload)


class FrameDecoder:
    """Recovers payloads from a noisy stream, however it is chunked."""

    def __init__(self) -> None:
        self.pending = b""  # Never more than one unfinished frame.
        self.frames = 0
        self.bad_frames = 0  # A run of damaged bytes counts once.
        self._in_step = True

    def feed(self, chunk: bytes) -> list[bytes]:
        """Return the payloads that `chunk` completes."""
        data, at, payloads = self.pending + chunk, 0, []
        while at < len(data):
            if payload := _payload_at(data, at):
                payloads.append(payload)
                at = _end(data, at)
                self._in_step = True
            elif _may_yet_complete(data, at):
                break
            else:
                at += 1  # Only one byte: a good frame may start inside a bad one.
                self.bad_frames += self._in_step
                self._in_step = False
        self.pending = data[at:]
        self.frames += len(payloads)
        return payloads


def _end(data: bytes, start: int) -> int:
    """Return where the frame at `start` claims to end. That may lie beyond the data."""
    count_at = start + len(HEADER)
    return start + PREFIX_BYTES + (data[count_at] if count_at < len(data) else 0)


def _payload_at(data: bytes, start: int) -> bytes:
    """Return the payload of an intact frame at `start`, or else nothing."""
    end = _end(data, start)
    if end > len(data) or not data.startswith(HEADER, start):
        return b""
    payload = data[start + PREFIX_BYTES : end - CHECKSUM_BYTES]
    return payload if data[end - CHECKSUM_BYTES : end] == checksum(payload) else b""


def _may_yet_complete(data: bytes, start: int) -> bool:
    """Say whether to wait for the rest of a frame.

    A damaged count could hold up six status packets, which would look like a silent robot. Two
    intact frames inside the claimed length give it away. One does not: nothing is escaped, and a
    robot at x = -1030, y = 3 sends a whole frame as its position.
    """
    if _end(data, start) <= len(data) or not HEADER.startswith(data[start : start + len(HEADER)]):
        return False
    return sum(bool(_payload_at(data, at)) for at in range(start + 1, len(data))) < 2
