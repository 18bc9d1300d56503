"""An Arduino under simavr, in simulated time. Pins go by the names printed on the board."""

import heapq
import itertools
from ctypes import CFUNCTYPE, POINTER, c_bool, c_int, c_uint8, c_uint64, c_void_p

CLOCK_HZ = 16_000_000
RESET, SENT = -1, -2  # As in chip.c.
LISTENER = CFUNCTYPE(None, c_int, c_int, c_uint64)
UNTOUCHED = 0xA5


def _pins(prefix, first, port, bits):
    names = (f"{prefix}{n}" if prefix else n for n in itertools.count(first))
    return {name: (port, bit) for name, bit in zip(names, bits, strict=False)}


# From the boards' schematics and the chips' data sheets.
PINS = {
    "atmega328p": _pins("", 0, "D", range(8))
    | _pins("", 8, "B", range(6))
    | _pins("A", 0, "C", range(6)),
    "atmega2560": {2: ("E", 4), 4: ("G", 5), 5: ("E", 3), 11: ("B", 5), 12: ("B", 6)}
    | _pins("", 6, "H", range(3, 7))
    | _pins("", 22, "A", range(8))
    | _pins("", 50, "B", (3, 2, 1, 0))
    | _pins("A", 8, "K", range(8)),
}
DDR = {"A": 0x21, "B": 0x24, "C": 0x27, "D": 0x2A, "E": 0x2D, "G": 0x33, "H": 0x101, "K": 0x107}
PWM = {  # TCCRnA, the bit in it that hands the pin to the timer, and OCRnx.
    "atmega328p": {5: (0x44, 5, 0x48), 6: (0x44, 7, 0x47)},
    "atmega2560": {5: (0x90, 7, 0x98), 6: (0xA0, 7, 0xA8)},
}


class Chip:
    """Runs a binary. `sent` gathers (time_s, byte) from its UART, and `resets_s` its resets."""

    def __init__(self, shim, binary):
        self.binary = binary
        self.sent = []
        self.resets_s = []
        self._shim = shim
        self._pins = PINS[binary.board.mcu]
        self._driven = {}
        self._watchers = []
        self._heard = []
        self._events = []
        self._order = itertools.count()

        shim.chip_open.restype = c_void_p
        shim.chip_memory.restype = POINTER(c_uint8)
        shim.chip_cycle.restype = c_uint64
        shim.chip_run.restype = c_bool
        self._listener = LISTENER(lambda *news: self._heard.append(news))
        mcu, flash = binary.board.mcu.encode(), binary.flash
        self._chip = c_void_p(shim.chip_open(mcu, flash, len(flash), self._listener))
        self._memory = shim.chip_memory(self._chip)
        for address in self._free_ram():
            self._memory[address] = UNTOUCHED

    def close(self):
        self._shim.chip_close(self._chip)

    @property
    def now_s(self):
        return self._shim.chip_cycle(self._chip) / CLOCK_HZ

    def at(self, time_s, action, *args):
        heapq.heappush(self._events, (time_s, next(self._order), action, args))

    def run_until(self, time_s):
        while True:
            due = self._events and self._events[0][0] <= time_s
            cycle = round((self._events[0][0] if due else time_s) * CLOCK_HZ)
            if self._shim.chip_cycle(self._chip) < cycle:
                assert self._shim.chip_run(self._chip, c_uint64(cycle)), "the firmware crashed"
                self._deliver()
            elif due:
                _, _, action, args = heapq.heappop(self._events)
                action(*args)
            else:
                return

    def _deliver(self):
        heard, self._heard = self._heard, []
        for source, value, cycle in heard:
            time_s = cycle / CLOCK_HZ
            if source == SENT:
                self.sent.append((time_s, value))
            elif source == RESET:
                self.resets_s.append(time_s)
                for pin, level in self._driven.items():
                    self.drive(pin, level)
            else:
                self._watchers[source](time_s, value)

    def receive(self, byte):
        self._shim.chip_receive(self._chip, byte)

    def drive(self, pin, level):
        port, bit = self._pins[pin]
        self._driven[pin] = level
        self._shim.chip_drive(self._chip, ord(port), bit, int(level))

    def watch(self, pin, on_level):
        port, bit = self._pins[pin]
        self._shim.chip_watch(self._chip, ord(port), bit, len(self._watchers))
        self._watchers.append(on_level)

    def is_output(self, pin):
        port, bit = self._pins[pin]
        return self._bit(DDR[port], bit)

    def duty(self, pin):
        """Return the share of the time for which the chip holds `pin` high, or pulls it up.

        simavr does not make the waves of a Mega's timers, so this reads the registers.
        """
        control, connected, compare = PWM[self.binary.board.mcu].get(pin, (0, 0, 0))
        if control and self._bit(control, connected) and self.is_output(pin):
            return self._memory[compare] / 255
        port, bit = self._pins[pin]
        return float(self._bit(DDR[port] + 1, bit))

    def reset(self):
        self._shim.chip_reset(self._chip)
        self._deliver()

    def hang(self, interrupts):
        self._shim.chip_hang(self._chip, interrupts)

    def set_micros(self, time_us):
        """Set the Arduino core's clock, to the nearest 1,024 us below."""
        address = self.binary.addresses["timer0_overflow_count"]
        for offset, byte in enumerate((time_us // 1024).to_bytes(4, "little")):
            self._memory[address + offset] = byte

    def spare_ram_bytes(self):
        """Return how much RAM the stack has never reached."""
        ram = (self._memory[address] for address in self._free_ram())
        return sum(1 for _ in itertools.takewhile(UNTOUCHED.__eq__, ram))

    def _free_ram(self):
        board = self.binary.board
        return range(self.binary.addresses["_end"], board.ram_start + board.ram_bytes)

    def _bit(self, address, bit):
        return bool(self._memory[address] >> bit & 1)
