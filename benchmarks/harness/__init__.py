"""What a section of the benchmarks is written with.

A section is one module, listed in its folder's `SECTIONS`. Its name is its anchor on the page.
Its docstring is a title, a blank line, and the method in Markdown. Its `tables(quick)` yields each
`Table`, or a string of Markdown such as a picture's link. With `quick` it uses small sizes and
writes no file.
"""

from benchmarks.harness.cores import on_every_core, over_seeds
from benchmarks.harness.figures import Table, at_least, at_most, spread, target
from benchmarks.harness.sections import IMAGES

__all__ = [
    "IMAGES",
    "Table",
    "at_least",
    "at_most",
    "on_every_core",
    "over_seeds",
    "spread",
    "target",
]
