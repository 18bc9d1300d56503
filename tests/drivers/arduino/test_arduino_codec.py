"""Frames and messages, against bytes worked out from the protocol's page."""

import binascii

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trundle.drivers.arduino import protocol
from trundle.drivers.arduino.framing import LONGEST_PIECE_BYTES, FrameDecoder, frame
from trundle.drivers.arduino.protocol import Command, Info, Kind, Ping, Sample

PAYLOAD = bytes.fromhex("03 0300 3412 40420f00 6400 9cff")


def test_a_frame_is_cobs_of_payload_and_crc_between_zeros():
    check_value = bytes.fromhex("2639f4cb")  # The catalogued CRC-32 of these nine digits.
    assert frame(b"123456789") == b"\0\x0e123456789" + check_value + b"\0"
    crc = binascii.crc32(b"\1\0\2").to_bytes(4, "little")
    assert frame(b"\1\0\2") == b"\0\2\1\6\2" + crc + b"\0"


def test_fields_lie_where_the_page_says():
    assert protocol.encode_command(Command(Kind.DRIVE, 3, 0x1234, 10**6, (100, -100))) == PAYLOAD
    info = bytes.fromhex("81 01 3412 01 03 00 01 50 c8") + b"kit".ljust(10, b"\0")
    assert protocol.decode_info(info) == (Info(1, 3, 0, 1, 80, 200, "kit"), 0x1234)
    sample = bytes.fromhex("82 07 3412 40420f00 01 0300 6400 9cff ffff 0200 01 04 05 06 01 09 c716")
    assert protocol.decode_sample(sample) == Sample(
        7, 0x1234, 10**6, 1, 3, (100, -100), (65535, 2), 1, 4, 5, 6, (Ping(1, 9, 5831),)
    )


@pytest.mark.parametrize("damage", ["drop", "flip", "insert", "insert a delimiter"])
def test_damage_at_any_offset_costs_only_that_frame(damage):
    good = frame(PAYLOAD)
    for at in range(2, len(good) - 1):
        middle = {
            "drop": b"",
            "flip": bytes([good[at] ^ 0x10]),
            "insert": bytes([0x55, good[at]]),
            "insert a delimiter": bytes([0, good[at]]),
        }[damage]
        decoder = FrameDecoder()
        stream = good[:at] + middle + good[at + 1 :] + frame(b"next")
        assert [found for byte in stream for found in decoder.feed(bytes([byte]))] == [b"next"]
        assert decoder.bad_frames >= 1


@given(st.lists(st.binary(max_size=200) | st.just(b"x" * 5000), max_size=8))
def test_no_noise_grows_the_decoder_or_hides_the_next_frame(chunks):
    decoder = FrameDecoder()
    for chunk in chunks:
        decoder.feed(chunk)
        assert len(decoder.pending) <= LONGEST_PIECE_BYTES + 1
    assert decoder.feed(frame(PAYLOAD))[-1] == PAYLOAD


@given(st.sampled_from(b"\x01\x03\x81\x82"), st.binary(max_size=60))
def test_any_payload_decodes_as_at_most_one_kind(kind, rest):
    decoders = protocol.decode_command, protocol.decode_info, protocol.decode_sample
    assert sum(decode(bytes([kind]) + rest) is not None for decode in decoders) <= 1
