"""Writes every step of a run, as JSON messages in an MCAP file."""

import json
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from queue import Full, Queue
from threading import Event, Thread
from typing import Any

from mcap.well_known import MessageEncoding, SchemaEncoding
from mcap.writer import Writer
from pydantic_core import to_json

from trundle.launch.rigs.rig import Rig
from trundle.launch.storage.log_reader import HEADER
from trundle.launch.storage.messages import Messages
from trundle.launch.storage.version import stamp

FLUSH_PERIOD_S = 0.5
MOST_WAITING = 100_000
MOST_BYTES = 4_000_000_000


class StepLog:
    """`add` never blocks or fails. A thread does the writing, and says so if it has to give up."""

    def __init__(
        self, path: Path, say: Callable[[str], None], rig: Rig, header: Mapping[str, Any]
    ) -> None:
        self._path = path
        self._say = say
        self._schemas = Messages(rig).schemas()
        self._header = {**stamp("step log"), "rig": rig.name, **header}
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
            channels = self._begin(writer)
            closing = False
            while not closing and file.tell() < MOST_BYTES:
                closing = self._closing.wait(FLUSH_PERIOD_S)
                for _ in range(self._waiting.qsize()):
                    topic, time_ns, message = self._waiting.get()
                    writer.add_message(channels[topic], time_ns, _json(message), time_ns)
                # Ends the chunk. Without it, a killed run would lose everything.
                writer.flush()  # type: ignore[no-untyped-call]
            writer.finish()  # type: ignore[no-untyped-call]
        if not closing:
            self._say(f"The step log has stopped at {MOST_BYTES:,} bytes. The run goes on.")

    def _begin(self, writer: Writer) -> dict[str, int]:
        """Write the header and the schemas. Return each topic's channel."""
        writer.start(library="trundle")
        writer.add_metadata(HEADER, {key: json.dumps(value) for key, value in self._header.items()})
        channels = {}
        for topic, schema in self._schemas.items():
            name = f"trundle.{self._header['rig']}.{topic}"
            schema_id = writer.register_schema(name, SchemaEncoding.JSONSchema, _json(schema))
            channels[topic] = writer.register_channel(topic, MessageEncoding.JSON, schema_id)
        return channels


def _json(value: Any) -> bytes:
    return to_json(value, inf_nan_mode="null", fallback=_plain)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else repr(value)
