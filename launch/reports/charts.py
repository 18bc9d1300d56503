"""The look of a report's figures."""

import io
from collections.abc import Callable
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from trundle.launch.pictures.palette import GREY, INK

DPI = 130
STYLE: dict[Any, Any] = {
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "legend.frameon": False,
    "text.color": INK,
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
        figure.savefig(picture, format="png", dpi=DPI, pil_kwargs={"compress_level": 3})
    return picture.getvalue()
