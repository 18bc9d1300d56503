"""Train each rig that has a sketch, and film it before and after, as docs/images/RIG.gif.

python docs/images/animate.py [RIG ...]
"""

import math
import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from trundle.launch import Launch, train
from trundle.launch.config.config import configure
from trundle.launch.pictures.palette import INK
from trundle.launch.pictures.raster import raster
from trundle.launch.reports.reels import Frame, film, frame_s, frames_wanted
from trundle.launch.reports.rollout import rollout
from trundle.launch.rigs import RIGS

SEED = 0
SIDE_PX, GAP_PX, TITLE_PX = 360, 12, 26
MOST_FRAMES, COLOURS, HOLD_MS = 70, 96, 1200
TITLES = ("before learning", "after learning")


def animate(name: str) -> Path | None:
    config = configure(Launch(name))
    decisions = frames_wanted(config.rig)
    before = film(rollout(config, SEED), decisions, math.inf)
    if not before:
        return None
    policy = train(name, seed=SEED, trials=0, out=None).learned
    after = film(rollout(config, SEED, policy), decisions, math.inf)

    every = math.ceil(0.06 / frame_s(config.rig))  # Browsers play a quicker GIF unevenly.
    pairs = list(zip(before, after, strict=False))[::every][:MOST_FRAMES]
    images = [side_by_side(pair) for pair in pairs]
    first, *rest = in_one_palette(images)
    durations_ms = [round(1000 * every * frame_s(config.rig))] * len(rest) + [HOLD_MS]
    path = Path(__file__).with_name(f"{name}.gif")
    first.save(path, save_all=True, append_images=rest, duration=durations_ms, loop=0)
    return path


def side_by_side(frames: tuple[Frame, Frame]) -> Image.Image:
    panels = [Image.fromarray(raster(frame.sketch, SIDE_PX)) for frame in frames]
    width, height = panels[0].size
    image = Image.new("RGB", (2 * width + GAP_PX, TITLE_PX + height), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(15)
    for place, (panel, title) in enumerate(zip(panels, TITLES, strict=True)):
        left = place * (width + GAP_PX)
        image.paste(panel, (left, TITLE_PX))
        pen.text((left + width / 2, TITLE_PX / 2), title, INK, font, "mm")
    return image


def in_one_palette(images: list[Image.Image]) -> list[Image.Image]:
    """With one palette for all, a frame need hold only the pixels that changed."""
    width, height = images[0].size
    tops = range(0, height * len(images), height)
    strip = Image.new("RGB", (width, tops.stop))
    for top, image in zip(tops, images, strict=True):
        strip.paste(image, (0, top))
    strip = strip.quantize(COLOURS, Image.Quantize.MEDIANCUT)
    return [strip.crop((0, top, width, top + height)) for top in tops]


if __name__ == "__main__":
    for rig in sys.argv[1:] or RIGS:
        made = animate(rig)
        print(f"{made}: {made.stat().st_size // 1000} kB" if made else f"{rig} has no sketch.")
