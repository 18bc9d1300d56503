"""What the two ends of a robot's step log show: its first and last steps, and its timing."""

from collections.abc import Sequence
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from trundle.controllers import Ending
from trundle.launch.reports.reels import ENDINGS, Frame, frames_wanted
from trundle.launch.rigs.rig import Rig
from trundle.launch.storage.log_reader import Logged, read_timed
from trundle.launch.storage.messages import Messages

FIRST_MESSAGES, LAST_BYTES = 2000, 1_000_000
MOST_EVENTS = 20


class Ends(NamedTuple):
    """The start and the end of a log. A short log is all `first`."""

    first: list[Logged]
    last: list[Logged]

    def of(self, *topics: str) -> list[dict[str, Any]]:
        return [message for topic, _, message in (*self.first, *self.last) if topic in topics]

    def events(self) -> list[dict[str, Any]]:
        return self.of("event")[-MOST_EVENTS:]

    def health(self) -> dict[str, float | None]:
        return next((message["health"] for message in self.of("event", "health")[::-1]), {})

    def periods_s(self) -> dict[str, float]:
        """Describe the times between decisions of one trial."""
        gaps_s = [
            after.time_s - before.time_s
            for end in self
            for before, after in pairwise(entry for entry in end if entry.topic != "health")
            if before.topic == after.topic == "step"
        ]
        shares = {"shortest": 0, "median": 50, "99th percentile": 99, "longest": 100}
        return {name: float(np.percentile(gaps_s, n)) for name, n in shares.items() if gaps_s}


def ends_of(path: Path) -> Ends:
    first = list(islice(read_timed(path), FIRST_MESSAGES))
    if len(first) < FIRST_MESSAGES:
        return Ends(first, [])
    last = read_timed(path, LAST_BYTES)
    return Ends(first, [entry for entry in last if entry.time_s > first[-1].time_s])


def opening(ends: Ends, rig: Rig) -> list[Frame]:
    return _frames(ends.of("start", "step")[: frames_wanted(rig) + 1], rig)


def closing(ends: Ends, rig: Rig) -> list[Frame]:
    return _frames(ends.of("start", "step")[-frames_wanted(rig) - 1 :], rig)


def _frames(moments: Sequence[dict[str, Any]], rig: Rig) -> list[Frame]:
    """Caption each moment with the decision that the next one records."""
    pictures, messages, frames = rig.pictures(rig), Messages(rig), []
    for now, then in pairwise([*moments, {}]):
        sketch = pictures.sketch(messages.reading(now["reading"]), now["truth"])
        if sketch is None:
            break
        frame = Frame(sketch, f"trial {now['trial']:,}, decision {now['step']:,} of the run")
        if "applied" in then:
            action = rig.action_name(then["applied"])
            paid = f"the task's reward for it was {then['reward']:.3g}"
            frame = frame._replace(behaviour=then["behaviour"], action=action, reason=paid)
        elif now.get("failed"):
            frame = frame._replace(reason=ENDINGS[Ending.FAILED])
        frames.append(frame)
    return frames
