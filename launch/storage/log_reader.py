"""Reads step logs, those of killed runs included, which the mcap library's own reader does not."""

import json
import os
import struct
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from mcap.exceptions import InvalidMagic, McapError
from mcap.opcode import Opcode
from mcap.records import Channel, Chunk, McapRecord, Message, Metadata
from mcap.stream_reader import StreamReader, breakup_chunk
from mcap.writer import MCAP0_MAGIC
from pydantic_core import from_json
from zstandard import ZstdError

from trundle.launch.storage.version import check_version
from trundle.robot.errors import InputError

HEADER = "trundle"  # The name of the metadata record that describes the run.
MOST_RECORD_BYTES = 64_000_000  # Far above any that is written, so a damaged length is noticed.
RECORD_START = struct.Struct("<BQ16xQ")  # Opcode, length and, of a chunk, its unpacked size.
OPCODE_AND_LENGTH_BYTES = 9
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
    path = Path(path)
    read_header(path)  # It refuses a newer format.
    offset = 0 if last_bytes is None else _offset_of_tail(path, last_bytes)
    try:
        opening = _contents(islice(_chunks(path), 1))  # The first chunk names the topics.
        topics = {record.id: record.topic for record in opening if isinstance(record, Channel)}
        for record in _contents(_chunks(path, offset)):
            if isinstance(record, Channel):
                topics[record.id] = record.topic
            elif isinstance(record, Message):
                message = from_json(record.data)
                yield Logged(topics[record.channel_id], record.log_time / 1e9, message)
    except DAMAGE:
        _check_was_killed(path)


def read_header(path: str | Path) -> dict[str, Any]:
    """Return what a log says of its run: nothing, if it was written without a header."""
    for record in _records(Path(path)):
        if isinstance(record, Metadata) and record.name == HEADER:
            try:
                header = {key: json.loads(text) for key, text in record.metadata.items()}
            except ValueError:
                raise InputError(f"the header of {path} is damaged. Copy it again.") from None
            check_version(Path(path), header)
            return header
        if isinstance(record, Chunk):
            break
    return {}


def was_closed(path: Path) -> bool:
    """Say whether the log's writer came to its end."""
    with _opened(path) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - len(MCAP0_MAGIC)))
        return size > len(MCAP0_MAGIC) and file.read() == MCAP0_MAGIC


def _records(path: Path, offset: int = 0) -> Iterator[McapRecord]:
    with _opened(path) as file:
        file.seek(offset)
        try:
            yield from StreamReader(
                file, skip_magic=offset > 0, emit_chunks=True, record_size_limit=MOST_RECORD_BYTES
            ).records
        except InvalidMagic:
            raise InputError(f"{path} is not a step log. Give a run's steps.mcap.") from None
        except DAMAGE:
            _check_was_killed(path)


def _chunks(path: Path, offset: int = 0) -> Iterator[Chunk]:
    return (record for record in _records(path, offset) if isinstance(record, Chunk))


def _contents(chunks: Iterable[Chunk]) -> Iterator[McapRecord]:
    for chunk in chunks:
        yield from breakup_chunk(chunk, validate_crc=True)


def _offset_of_tail(path: Path, last_bytes: int) -> int:
    """Hop from record to record, parsing none, to the first of the chunks that hold the tail."""
    tail, held_bytes, offset = deque[tuple[int, int]](), 0, len(MCAP0_MAGIC)
    with _opened(path) as file:
        file.seek(offset)
        while len(start := file.read(RECORD_START.size)) == RECORD_START.size:
            opcode, length, chunk_bytes = RECORD_START.unpack(start)
            if length > MOST_RECORD_BYTES or opcode in (0, Opcode.DATA_END):
                break
            if opcode == Opcode.CHUNK:
                tail.append((offset, chunk_bytes))
                held_bytes += chunk_bytes
                while len(tail) > 2 and held_bytes - tail[0][1] >= last_bytes:  # One may be torn.
                    held_bytes -= tail.popleft()[1]
            offset = file.seek(offset + OPCODE_AND_LENGTH_BYTES + length)
    return tail[0][0] if tail else 0


def _check_was_killed(path: Path) -> None:
    if was_closed(path):
        raise InputError(f"{path} is damaged, though its run closed it. Copy it again.") from None


def _opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the path.") from None
