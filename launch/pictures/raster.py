"""A sketch as pixels."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

from trundle.launch.pictures.sketch import Point, Sketch

OVERSAMPLING = 3  # Pillow does not smooth edges, so draw larger and then shrink.

_font = lru_cache(ImageFont.load_default)


def raster(sketch: Sketch, longer_side_px: int = 480) -> NDArray[np.uint8]:
    """Return rows of RGB pixels, top first. Both sides are even, as video encoders need."""
    left, bottom, right, top = sketch.bounds
    spans = right - left, top - bottom
    scale = OVERSAMPLING * longer_side_px / max(spans)
    width, height = (2 * max(1, round(longer_side_px * span / max(spans) / 2)) for span in spans)
    image = Image.new("RGB", (OVERSAMPLING * width, OVERSAMPLING * height), "white")
    pen = ImageDraw.Draw(image, "RGBA")

    def placed(point: Point) -> Point:
        return (point[0] - left) * scale, (top - point[1]) * scale

    for shape in sketch.shapes:
        points = [placed(point) for point in shape.points]
        ink = (*ImageColor.getrgb(shape.colour), round(255 * shape.opacity))
        if shape.width:
            pen.line(points, ink, max(1, round(shape.width * scale)), joint="curve")
        else:
            pen.polygon(points, ink)
    for centre, text, text_height, colour in sketch.labels:
        pen.text(placed(centre), text, colour, _font(max(1, round(text_height * scale))), "mm")
    return np.array(image.reduce(OVERSAMPLING))
