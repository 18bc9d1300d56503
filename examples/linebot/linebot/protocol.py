"""Lines of a letter and integers, such as `V 200 0*CRC`, with the text's CRC-32 in hex. No I/O.

M on        motors on (1) or off (0), at rest
V mm mrad   speeds per second, ahead and to the left, until further notice
S ms on mm mrad moving bumper range_mm...   the answer to each. 0 is no echo, -1 a dead sonar
"""

from zlib import crc32

LONGEST_LINE = 200


def encode(letter: str, *numbers: float) -> bytes:
    text = " ".join([letter, *(str(round(number)) for number in numbers)]).encode()
    return b"\n%s*%08x\n" % (text, crc32(text))  # The first newline ends any broken line.


class Decoder:
    def __init__(self) -> None:
        self._pending = b""
        self.frames = self.bad_frames = 0

    def feed(self, chunk: bytes) -> list[tuple[str, list[int]]]:
        *lines, rest = (self._pending + chunk).split(b"\n")
        self._pending, messages = rest[-LONGEST_LINE:], []
        for line in filter(None, lines):
            text, _, check = line.partition(b"*")
            letter, *numbers = text.split(b" ")
            if check == b"%08x" % crc32(text) and all(
                n.removeprefix(b"-").isdigit() for n in numbers
            ):
                messages.append((letter.decode("latin-1"), [int(number) for number in numbers]))
            else:
                self.bad_frames += 1
        self.frames += len(messages)
        return messages
