"""Every step of a run, as JSON messages in an MCAP file."""

import json
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Full, Queue
from threading import Event, Thread
from typing import Any

from mcap.exceptions import McapError
from mcap.records import Channel, Message
from mcap.stream_reader import StreamReader
from mcap.writer import Writer
from pydantic_core import to_json
from zstandard import ZstdError

FLUSH_PERIOD_S = 0.5
MOST_WAITING = 100_000
MOST_BYTES = 4_000_000_000
TOPICS = ("start", "step", "event")


class StepLog:
    """`add` never blocks or fails. A thread does the writing, and says so if it has to give up."""

    def __init__(self, path: Path, say: Callable[[str], None]) -> None:
        self._path = path
        self._say = say
        self._waiting: Queue[tuple[str, int, dict[str, Any]]] = Queue(MOST_WAITING)
        self._dropped = 0
        # Wall time labels the log once. After that a change of date cannot reorder it.
        self._epoch_ns = time.time_ns() - time.monotonic_ns()
        self._closing = Event()
        self._thread = Thread(target=self._write_until_closed, name="step log", daemon=True)
        self._thread.start()

    def add(self, topic: str, message: dict[str, Any]) -> None:
        try:
            self._waiting.put_nowait((topic, self._epoch_ns + time.monotonic_ns(), message))
        except Full:
            self._dropped += 1

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        if self._dropped:
            self._say(f"{self._path} lacks {self._dropped:,} steps: the disk fell behind.")

    def _write_until_closed(self) -> None:
        try:
            self._write()
        except OSError as error:
            self._say(f"The step log {self._path} has stopped: {error.strerror}. The run goes on.")

    def _write(self) -> None:
        with self._path.open("xb") as file:
            writer = Writer(file)
            writer.start(library="trundle")
            channels = {topic: writer.register_channel(topic, "json", 0) for topic in TOPICS}
            closing = False
            while not closing and file.tell() < MOST_BYTES:
                closing = self._closing.wait(FLUSH_PERIOD_S)
                for _ in range(self._waiting.qsize()):
                    topic, time_ns, message = self._waiting.get()
                    data = to_json(message, inf_nan_mode="null", fallback=_plain)
                    writer.add_message(channels[topic], time_ns, data, time_ns)
                # Ends the chunk. Without it, a killed run would lose everything.
                writer.flush()  # type: ignore[no-untyped-call]
            writer.finish()  # type: ignore[no-untyped-call]
        if not closing:
            self._say(f"The step log has stopped at {MOST_BYTES:,} bytes. The run goes on.")


def read_log(path: str | Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each topic and message. The log of a killed run is read as far as it is whole."""
    topics = {}
    with Path(path).open("rb") as file, suppress(McapError, struct.error, ZstdError):
        for record in StreamReader(file, validate_crcs=True).records:
            if isinstance(record, Channel):
                topics[record.id] = record.topic
            elif isinstance(record, Message):
                yield topics[record.channel_id], json.loads(record.data)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else repr(value)
