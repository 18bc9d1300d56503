"""The Open Interface's bytes, against the examples and tables of iRobot's specification."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trundle.drivers.create2.commands import (
    PAUSE_STREAM,
    STOP_BYTES,
    CommandDecoder,
    drive_direct,
    stream,
    wheel_speed,
)
from trundle.drivers.create2.sensors import STREAMED, FrameDecoder, encode_frame, encode_packet

VENDOR_FRAME = bytes([19, 5, 29, 2, 25, 13, 0, 163])
HALT = (145, bytes(4))


def numbered(number):
    """Return a frame whose data holds the header's value."""
    return encode_frame(STREAMED, {43: number, 44: 0x1313, 46: 19})


def test_the_vendors_commands_are_split_as_it_describes():
    commands = bytes([137, 255, 56, 1, 244, 149, 2, 7, 13]) + stream((29, 13))
    assert CommandDecoder().feed(commands) == [
        (137, bytes([255, 56, 1, 244])),
        (149, bytes([2, 7, 13])),
        (148, bytes([2, 29, 13])),
    ]


def test_the_vendors_frame_is_read_and_written():
    assert FrameDecoder((29, 13)).feed(VENDOR_FRAME) == [{29: 537, 13: 0}]
    assert encode_frame((29, 13), {29: 537}) == VENDOR_FRAME


def test_wheel_speeds_go_right_first_in_twos_complement():
    assert drive_direct(-100, 100) == bytes.fromhex("91 00 64 FF 9C")


def test_encoder_counts_are_signed():
    frame = bytes.fromhex("13 10 07 03 0E 00 23 02 2B 7F F0 2C 80 10 2D 0C 3A 00 D7")
    [values] = FrameDecoder((7, 14, 35, 43, 44, 45, 58)).feed(frame)
    assert list(values.values()) == [3, 0, 2, 32752, -32752, 12, 0]


def test_groups_have_the_vendors_sizes_and_offsets():
    sizes = {0: 26, 1: 10, 2: 6, 3: 10, 4: 14, 5: 12, 6: 52, 100: 80, 101: 28, 106: 12, 107: 9}
    assert {group: len(encode_packet(group, {})) for group in sizes} == sizes
    last_bytes = {22: 18, 34: 39, 35: 40, 41: 49, 43: 53, 45: 56, 46: 58, 58: 79}
    assert {id: encode_packet(100, {id: 1}).index(1) for id in last_bytes} == last_bytes


def test_a_frame_of_other_packets_is_refused_though_its_checksum_holds():
    assert FrameDecoder((28, 13)).feed(VENDOR_FRAME) == []


def test_damage_at_any_offset_costs_only_that_frame():
    frame = numbered(2)
    for at, byte in enumerate(frame):
        for damage in (b"", bytes([byte ^ 0x10]), bytes([byte, 19])):
            spoiled = frame[:at] + damage + frame[at + 1 :]
            frames = FrameDecoder().feed(numbered(1) + spoiled + numbered(3))
            intact = [2] * (frame in spoiled)
            assert [values[43] for values in frames] == [1, *intact, 3]


@given(st.lists(st.binary(max_size=120), max_size=6), st.integers(1, 100))
def test_frames_are_found_in_any_noise_however_it_is_chunked(noises, size):
    data = b"".join(noise + numbered(number) for number, noise in enumerate(noises))
    decoder, found = FrameDecoder(), []
    for at in range(0, len(data), size):
        found += decoder.feed(data[at : at + size])
        assert len(decoder.pending) < len(numbered(0))
    assert [values[43] for values in found] == list(range(len(noises)))


@given(st.binary(max_size=600), st.integers(1, 50))
def test_commands_lose_no_byte_however_they_are_chunked(data, size):
    decoder = CommandDecoder()
    found = [each for at in range(0, len(data), size) for each in decoder.feed(data[at:][:size])]
    assert found == CommandDecoder().feed(data)
    assert b"".join(bytes([opcode]) + rest for opcode, rest in found) + decoder.pending == data


@pytest.mark.parametrize(
    "command", [drive_direct(-250, 250), stream(STREAMED), PAUSE_STREAM, STOP_BYTES]
)
def test_the_stop_is_understood_wherever_a_command_was_cut_off(command):
    for cut in range(len(command) + 1):
        decoder = CommandDecoder()
        assert decoder.feed(command[:cut] + STOP_BYTES)[-1] == HALT
        assert not decoder.pending


def test_after_a_lost_byte_no_speed_is_taken_for_a_change_of_mode():
    changes = {7, *range(128, 137), 143, 173}
    for wanted in range(-520, 521):
        speed = wheel_speed(wanted)
        assert 0 <= min(abs(wanted), 500) - abs(speed) <= 10
        assert speed * wanted >= 0
        assert not changes & set(drive_direct(speed, speed)[1:])
