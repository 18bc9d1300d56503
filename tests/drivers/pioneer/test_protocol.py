"""`amrisim_traffic.jsonl` holds excerpts of traffic recorded from AMRISim, the vendor's simulator.

It was playing a p3dx-sh: the handshake, reversing past x = 0, and driving into a wall.
"""

import json
import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from trundle.drivers.pioneer.framing import FrameDecoder, frame
from trundle.drivers.pioneer.models import MODELS
from trundle.drivers.pioneer.protocol import (
    Command,
    Config,
    Sip,
    decode_command,
    decode_config,
    decode_sip,
    decode_subclass,
    encode_command,
    encode_config,
    encode_sip,
)
from trundle.drivers.pioneer.telemetry import Telemetry
from trundle.robot import RobotFault

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)

# Built from the manuals' table, to hold what the simulator never sends.
MOVING_SIP = bytes.fromhex(
    "FAFB2433F67F14000002960096007C000800020300000302B0040336010445010500000000FBBD"
)


def recorded(start_s=0, end_s=math.inf):
    lines = Path(__file__).with_name("amrisim_traffic.jsonl").read_text().splitlines()
    packets = [p for p in map(json.loads, lines) if p["dir"] == "robot"]
    return [bytes.fromhex(p["hex"]) for p in packets if start_s <= p["t"] < end_s]


def payloads_of(*frames):
    return FrameDecoder().feed(b"".join(frames))


def telemetry_of(sips, model="p3dx-sh"):
    telemetry = Telemetry(MODELS[model], 9600, sips[0], 0.0)
    telemetry.add(sips, 1.0)
    return telemetry


@pytest.mark.parametrize(
    ("command", "argument", "wire"),
    [
        (Command.SYNC0, None, "FA FB 03 00 00 00"),
        (Command.OPEN, None, "FA FB 03 01 00 01"),
        (Command.CLOSE, None, "FA FB 03 02 00 02"),
        (Command.STOP, None, "FA FB 03 1D 00 1D"),
        (Command.ENABLE, 1, "FA FB 06 04 3B 01 00 05 3B"),
        (Command.SONAR, 1, "FA FB 06 1C 3B 01 00 1D 3B"),
        (Command.SETV, 300, "FA FB 06 06 3B 2C 01 32 3C"),
        (Command.MOVE, 300, "FA FB 06 08 3B 2C 01 34 3C"),
        (Command.VEL, 300, "FA FB 06 0B 3B 2C 01 37 3C"),
        (Command.VEL, -200, "FA FB 06 0B 1B C8 00 D3 1B"),
        (Command.DHEAD, 22, "FA FB 06 0D 3B 16 00 23 3B"),
        (Command.DHEAD, -45, "FA FB 06 0D 1B 2D 00 3A 1B"),
    ],
)
def test_commands_match_the_worked_bytes(command, argument, wire):
    assert frame(encode_command(command, argument)) == bytes.fromhex(wire)
    assert decode_command(*payloads_of(bytes.fromhex(wire))) == (command, argument or 0)


@pytest.mark.parametrize("argument", [math.nan, math.inf, -math.inf, 32768, -32768, 32767.6])
def test_an_argument_that_the_wire_cannot_carry_is_refused(argument):
    with pytest.raises(RobotFault, match="does not fit a VEL"):
        encode_command(Command.VEL, argument)


def test_every_field_of_a_sip_is_where_the_manual_puts_it():
    sip = decode_sip(*payloads_of(MOVING_SIP))
    assert sip == Sip(
        moving=True,
        x=32768 - 10,
        y=20,
        heading=512,
        left_mm_per_s=150,
        right_mm_per_s=150,
        battery_dv=124,
        front_bumpers=0b00100,
        heading_setpoint=512,
        flags=3,
        sonars=((2, 1200), (3, 310), (4, 325)),
    )
    assert encode_sip(sip)[:-5] == MOVING_SIP[3:-7]


def test_the_left_stall_is_in_the_first_byte_and_rear_bumpers_are_not_front_ones():
    payload = bytearray(encode_sip(Sip()))
    payload[12] = 0xFF
    assert decode_sip(payload) == Sip(left_stalled=True)


def test_recorded_traffic_decodes_whole():
    decoder = FrameDecoder()
    payloads = decoder.feed(b"".join(recorded()))
    assert [frame(payload) for payload in payloads] == recorded()
    assert decoder.bad_frames == 0
    assert list(filter(None, map(decode_subclass, payloads))) == ["p3dx-sh"]
    assert list(filter(None, map(decode_config, payloads))) == [Config(front_bumpers=0)]


def test_the_bumper_count_is_read_from_its_place_in_a_recorded_config():
    payload = bytearray(*payloads_of(*recorded(1.54, 1.55)))
    auto_baud_at = payload.index(b"\x02", payload.index(b"\x2c\x01\x2c\x01"))
    payload[auto_baud_at - 4] = 5
    assert decode_config(bytes(payload)) == Config(5)
    for length in range(1, auto_baud_at - 3):
        assert decode_config(bytes(payload[:length])) == Config(None)


def test_recorded_reversing_past_zero_is_unwrapped():
    sips = list(map(decode_sip, payloads_of(*recorded(22, 24))))
    assert (sips[0].x, sips[-1].x) == (55, 65471)
    at_rest = sips[-1]._replace(left_mm_per_s=0, right_mm_per_s=0)
    assert telemetry_of([*sips, at_rest]).odometry(1.0).travel_m == pytest.approx(-0.12, abs=0.001)


def test_a_recorded_stall_that_flickers_is_kept_until_it_is_read():
    sips = list(map(decode_sip, payloads_of(*recorded(31.8, 32))))
    assert [sip.left_stalled for sip in sips] == [True, False]
    telemetry = telemetry_of(sips)
    assert [telemetry.odometry(1.0).stalled for _ in range(2)] == [True, False]


def test_a_stall_bit_that_never_clears_does_not_hold_the_robot_up_for_ever():
    telemetry = telemetry_of([Sip(left_stalled=True)])
    assert [telemetry.odometry(now_s).moving for now_s in (1.0, 2.5)] == [True, False]


def test_the_rear_array_is_ignored():
    telemetry = telemetry_of([decode_sip(*payloads_of(*recorded(31.8, 31.9)))])
    ranges_mm = [round(range_m * 1000) for range_m in telemetry.echoes().ranges_m]
    assert ranges_mm == [1752, 265, 147, 105, 100, 129, 214, 1962]


@pytest.mark.parametrize(
    ("model", "travel_m", "range_m"),
    [
        ("p2dx", 0.840, 0.268),
        ("p2de", 0.969, 0.268),
        ("p2ce", 0.826, 0.268),
        ("p2d8", 0.485, 1),
        ("p2d8+", 0.485, 1),
        ("p3dx", 0.485, 1),
        ("p3dx-sh", 1, 1),
    ],
)
def test_each_model_has_its_own_units(model, travel_m, range_m):
    telemetry = telemetry_of([Sip(x=32268), Sip(x=500, sonars=((0, 1000),))], model)
    assert telemetry.odometry(1.0).travel_m == pytest.approx(travel_m)
    assert telemetry.echoes().ranges_m[0] == pytest.approx(range_m)


def test_a_damaged_byte_at_any_offset_costs_at_most_its_own_frame():
    good = recorded(1.1, 1.35)
    for at, byte in enumerate(MOVING_SIP):
        flips = [[byte ^ 1 << bit] for bit in range(8)]
        insertions = [[extra, byte] for extra in (0x00, 0xFA, 0xFB, 0xFF)]
        for damage in [[], *flips, *insertions]:
            decoder = FrameDecoder()
            damaged = MOVING_SIP[:at] + bytes(damage) + MOVING_SIP[at + 1 :]
            frames = [frame(payload) for payload in decoder.feed(damaged + good[0] + good[1])]
            assert frames in (good[:2], [MOVING_SIP, *good[:2]])
            assert decoder.bad_frames == 1


def test_a_frame_inside_a_sip_is_data():
    sip = encode_sip(Sip(x=0xFBFA, y=3))
    assert frame(b"\0") in sip
    decoder = FrameDecoder()
    assert [payload for byte in frame(sip) for payload in decoder.feed(bytes([byte]))] == [sip]


@seeded
@given(
    st.lists(st.tuples(st.binary(max_size=8), st.sampled_from(recorded(0.5))), max_size=5),
    st.lists(st.integers(0, 600)),
)
def test_frames_are_found_among_noise_however_the_stream_is_chunked(pieces, cuts):
    frames = [good for _, good in pieces] + [MOVING_SIP] * 2
    stream = b"".join(noise + good for noise, good in pieces) + MOVING_SIP * 2
    decoder, cuts = FrameDecoder(), sorted(cuts)
    chunks = [stream[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    assert [frame(payload) for chunk in chunks for payload in decoder.feed(chunk)] == frames


@seeded
@given(st.lists(st.binary(max_size=300) | st.sampled_from([b"\xfa", b"\xfa\xfb", b"\xfa\xfb\xff"])))
def test_no_stream_grows_the_decoder(chunks):
    decoder = FrameDecoder()
    for chunk in chunks:
        assert all(decoder.feed(chunk))
        assert len(decoder.pending) < 258


@seeded
@given(st.sampled_from(b"\x02\x20\x32\x33\xff"), st.binary(max_size=120))
def test_no_payload_crashes_a_decoder(kind, rest):
    payload = bytes([kind]) + rest
    decode_command(payload)
    assert sum(f(payload) is not None for f in (decode_sip, decode_config, decode_subclass)) <= 1


@pytest.mark.parametrize("segments", [None, 0, 5])
def test_a_config_survives_the_round_trip(segments):
    assert decode_config(encode_config("Robby", "p3dx", Config(segments))) == Config(segments)
