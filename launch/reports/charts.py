"""The look of every figure that Trundle saves."""

import io
from collections.abc import Callable
from typing import Any

from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from trundle.launch.pictures.palette import GREY, INK
from trundle.launch.rigs.rig import Outcome

DPI = 130
STYLE: dict[Any, Any] = {
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "legend.frameon": False,
    "text.color": INK,
    "text.hinting": "no_hinting",  # Hinting takes a quarter of the drawing time.
    "text.parse_math": False,  # A user's name with dollars in it stays text.
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}


def chart(draw: Callable[[Figure], None]) -> bytes:
    """Return a drawing as PNG, which is small whatever is in it, or no bytes if it is empty."""
    with rc_context(STYLE):
        figure = Figure(figsize=(10, 4.5), dpi=DPI, layout="constrained")
        draw(figure)
        if not figure.axes:
            return b""
        picture = io.BytesIO()
        # Not savefig, which draws everything twice.
        FigureCanvasAgg(figure).print_png(picture, pil_kwargs={"compress_level": 3})  # type: ignore[no-untyped-call]
    return picture.getvalue()


def axis_label(outcome: Outcome) -> str:
    return f"{outcome.unit} (lower is better)" if outcome.lower_is_better else outcome.unit
