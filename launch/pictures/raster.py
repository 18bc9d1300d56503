"""A sketch as pixels."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

from trundle.launch.pictures.sketch import Sketch, in_pixels

OVERSAMPLING = 3  # Pillow does not smooth edges, so draw larger and then shrink.

_font = lru_cache(ImageFont.load_default)


def raster(sketch: Sketch, longer_side_px: int = 480) -> NDArray[np.uint8]:
    """Return rows of RGB pixels, top first. Both sides are even, as video encoders need."""
    bounds, shapes, labels = in_pixels(sketch, OVERSAMPLING * longer_side_px)
    pair_px = 2 * OVERSAMPLING
    width, height = (pair_px * max(1, round(side_px / pair_px)) for side_px in bounds[2:])
    image = Image.new("RGB", (width, height), "white")
    pen = ImageDraw.Draw(image, "RGBA")
    for points, colour, opacity, line_px in shapes:
        ink = (*ImageColor.getrgb(colour), round(255 * opacity))
        if line_px:
            pen.line(points, ink, int(line_px), joint="curve")
        else:
            pen.polygon(points, ink)
    for centre, text, text_px, colour in labels:
        pen.text(centre, text, colour, _font(text_px), "mm")
    return np.array(image.reduce(OVERSAMPLING))
