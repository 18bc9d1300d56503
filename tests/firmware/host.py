"""The tests' end of the cable. Unlike the real driver, it sends whatever it is told to."""

from trundle.drivers.arduino import protocol
from trundle.drivers.arduino.framing import FrameDecoder, frame
from trundle.drivers.arduino.protocol import U16, Command, Kind
from trundle.drivers.transport import wire_time_s

SESSION = 0x1234
TICK_S = 0.02
LOOP_S = 0.002  # For the firmware to act on what has arrived.


class Host:
    def __init__(self, board):
        self.board = board
        self.decoder = FrameDecoder()
        self.samples = []
        self.infos = []
        self.sequence = 0
        self.now_s = 0.0
        board.advance(0.0)
        self.sample()

    def wait(self, duration_s):
        self.now_s += duration_s
        data = b"".join(burst.data for burst in self.board.advance(self.now_s))
        for payload in self.decoder.feed(data):
            if sample := protocol.decode_sample(payload):
                self.samples.append(sample)
            else:
                self.infos.append(protocol.decode_info(payload))

    def sample(self):
        """Return a sample that was taken after this call."""
        self.wait(0.006)  # For one that is on the wire already.
        count = len(self.samples)
        for _ in range(50):
            self.wait(0.001)
            if len(self.samples) > count:
                return self.samples[-1]
        raise AssertionError("the board has gone silent")

    def framed(self, kind, outputs=(0, 0), **fields):
        """Return the next command. It is fresh, unless `fields` spoil it."""
        self.sequence = (self.sequence + 1) % U16
        command = Command(kind, self.sequence, SESSION, self.samples[-1].time_us, outputs)
        return frame(protocol.encode_command(command._replace(**fields)))

    def write(self, data):
        self.board.receive(data)
        self.wait(wire_time_s(len(data), protocol.BAUD) + LOOP_S)

    def send(self, kind, outputs=(0, 0), **fields):
        self.write(self.framed(kind, outputs, **fields))

    def arm(self):
        self.send(Kind.HELLO)
        self.send(Kind.ARM)

    def hold(self, outputs, ticks=4):
        """Send DRIVE once a tick, and return just after the last."""
        for _ in range(ticks):
            self.wait(TICK_S)
            self.send(Kind.DRIVE, outputs)
