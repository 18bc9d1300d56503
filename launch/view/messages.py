"""What passes between a run and the process that serves its page."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from trundle.launch.pictures.sketch import Sketch

State = Literal["starting", "asking", "running", "paused", "stopped", "ended"]

SPEEDING_UP = "speeding up"
SPEEDS = {"real time": 1.0, "10 times": 10.0, "100 times": 100.0, "full speed": float("inf")}


class Request(NamedTuple):
    """From the page. `speed` gives a speed's name, and `pages` how many pages are open."""

    kind: Literal["stop", "pause", "resume", "speed", "pages"]
    value: str | int = 0


class Bar(NamedTuple):
    action: str
    value: float
    chosen: bool


class Moment(NamedTuple):
    """One decision, and the world as it was when that was taken."""

    picture: Sketch | str  # The reading as text, if the rig draws nothing.
    place: str  # Where in the run this is.
    health: str
    behaviour: str | None = None
    action: str = ""  # Empty between trials.
    reason: str = ""
    measure: str = ""
    bars: Sequence[Bar] = ()


class Curve(NamedTuple):
    unit: str
    per: str  # What its x counts.
    points: Sequence[tuple[float, float]]


class Snapshot(NamedTuple):
    """All that the page shows, so any snapshot but the last may be dropped."""

    state: State = "starting"
    title: str = ""
    share_done: float = 0.0
    has_speed: bool = False  # Whether the run's time is simulated.
    moment: Moment | None = None
    curves: Sequence[Curve] = ()  # This seed's comes last.
    score: str = ""
    notes: Sequence[str] = ()
