"""Finds the sections without importing them: some need programs that a quick run lacks."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from benchmarks import PARTS

ROOT = Path(__file__).parents[2]
IMAGES = ROOT / "docs" / "images"


class Section(NamedTuple):
    part: str
    name: str
    in_quick_run: bool

    @property
    def module(self) -> str:
        return f"benchmarks.{self.part}.{self.name}"


def every_section() -> list[Section]:
    """Return them in the order of the page."""
    packages = {part: import_module(f"benchmarks.{part}") for part in PARTS}
    return [
        Section(part, name, name in package.QUICK)
        for part, package in packages.items()
        for name in package.SECTIONS
    ]


def chosen(names: Sequence[str], quick: bool) -> list[Section]:
    """Return the sections named. A part, or no name, means all that are in this kind of run."""
    sections = every_section()
    known = [*PARTS, *(section.name for section in sections)]
    for name in names:
        if name not in known:
            raise ValueError(f"no section is called {name}. Choose from: {' '.join(known)}")
    parts = names or PARTS
    return [
        section
        for section in sections
        if section.name in names or (section.part in parts and (section.in_quick_run or not quick))
    ]
