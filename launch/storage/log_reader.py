"""Reads step logs, those of killed runs included, which the mcap library's own reader does not."""

import json
import os
import struct
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from mcap.exceptions import InvalidMagic, McapError
from mcap.records import Channel, Chunk, McapRecord, Message, Metadata
from mcap.stream_reader import StreamReader, breakup_chunk
from mcap.writer import MCAP0_MAGIC
from zstandard import ZstdError

from trundle.robot.errors import InputError

HEADER = "trundle"  # The name of the metadata record that describes the run.
MOST_RECORD_BYTES = 64_000_000  # Far above any that is written, so a damaged length is noticed.
DAMAGE = (McapError, ValueError, KeyError, struct.error, ZstdError, MemoryError)


class Logged(NamedTuple):
    topic: str
    time_s: float  # Since 1970, by the computer's clock, even where the robot's is simulated.
    message: dict[str, Any]


def read_log(path: str | Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each topic and message. The log of a killed run is read as far as it is whole."""
    return ((topic, message) for topic, _, message in read_timed(path))


def read_timed(path: str | Path, last_bytes: int | None = None) -> Iterator[Logged]:
    """Yield each message with its time: all of them, or about the `last_bytes` of their JSON."""
    chunks = (record for record in _records(Path(path)) if isinstance(record, Chunk))
    topics: dict[int, str] = {}
    try:
        for chunk, wanted in _selected(chunks, last_bytes):
            for record in breakup_chunk(chunk, validate_crc=True):
                if isinstance(record, Channel):
                    topics[record.id] = record.topic
                elif wanted and isinstance(record, Message):
                    message = json.loads(record.data)
                    yield Logged(topics[record.channel_id], record.log_time / 1e9, message)
    except DAMAGE:
        _check_was_killed(Path(path))


def read_header(path: str | Path) -> dict[str, Any]:
    """Return what a log says of its run: nothing, if it was written without a header."""
    for record in _records(Path(path)):
        if isinstance(record, Metadata) and record.name == HEADER:
            try:
                return {key: json.loads(text) for key, text in record.metadata.items()}
            except ValueError:
                raise InputError(f"the header of {path} is damaged. Copy it again.") from None
        if isinstance(record, Chunk):
            break
    return {}


def was_closed(path: Path) -> bool:
    """Say whether the log's writer came to its end."""
    with _opened(path) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - len(MCAP0_MAGIC)))
        return size > len(MCAP0_MAGIC) and file.read() == MCAP0_MAGIC


def _records(path: Path) -> Iterator[McapRecord]:
    with _opened(path) as file:
        try:
            yield from StreamReader(
                file, emit_chunks=True, record_size_limit=MOST_RECORD_BYTES
            ).records
        except InvalidMagic:
            raise InputError(f"{path} is not a step log. Give a run's steps.mcap.") from None
        except DAMAGE:
            _check_was_killed(path)


def _selected(chunks: Iterator[Chunk], last_bytes: int | None) -> Iterator[tuple[Chunk, bool]]:
    """Pair chunks with whether their messages are wanted. The first also names the topics."""
    if last_bytes is None:
        yield from ((chunk, True) for chunk in chunks)
        return
    tail, held_bytes = deque[Chunk](), 0
    for number, chunk in enumerate(chunks):
        if number == 0:
            yield chunk, False
        tail.append(chunk)
        held_bytes += chunk.uncompressed_size
        while len(tail) > 1 and held_bytes - tail[0].uncompressed_size >= last_bytes:
            held_bytes -= tail.popleft().uncompressed_size
    yield from ((chunk, True) for chunk in tail)


def _check_was_killed(path: Path) -> None:
    if was_closed(path):
        raise InputError(f"{path} is damaged, though its run closed it. Copy it again.") from None


def _opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the path.") from None
