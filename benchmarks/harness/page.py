"""Writes docs/benchmarks.md. The page is also the only store of the sections not just run."""

import inspect
import re
from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from itertools import groupby
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import benchmarks
from benchmarks.harness.figures import MET, MISSED
from benchmarks.harness.sections import ROOT, every_section

PAGE = ROOT / "docs" / "benchmarks.md"
ENTRY = '<a id="{name}"></a><!-- {machine} -->\n\n### {title}\n\n{text}\n\n<!-- end -->'
ANY_ENTRY = re.compile(
    ENTRY.format(name="(.*?)", machine="(.*?)", title="(.*?)", text="(.*?)"), re.DOTALL
)


class Entry(NamedTuple):
    name: str
    machine: str
    title: str
    text: str


def title_and_text(module: ModuleType) -> tuple[str, str]:
    title, _, text = inspect.getdoc(module).partition("\n\n")
    return title.removesuffix("."), text


def rewrite(path: Path, new: Entry) -> None:
    """Replace one section. Those that are no longer listed go, and the rest keep their text."""
    old = path.read_text("utf-8") if path.exists() else ""
    entries = {found[0]: Entry(*found) for found in ANY_ENTRY.findall(old)} | {new.name: new}
    measured = [section for section in every_section() if section.name in entries]
    parts = {
        part: [entries[section.name] for section in sections]
        for part, sections in groupby(measured, lambda section: section.part)
    }
    path.write_text("\n\n".join(_blocks(parts)) + "\n", "utf-8")


def _blocks(parts: dict[str, list[Entry]]) -> Iterator[str]:
    title, introduction = title_and_text(benchmarks)
    headings = {part: title_and_text(import_module(f"benchmarks.{part}")) for part in parts}
    yield f"# {title}"
    yield introduction
    yield from _machines([entry for entries in parts.values() for entry in entries])
    yield "\n".join(f"- **{headings[part][0]}:** {_contents(parts[part])}" for part in parts)
    for part, entries in parts.items():
        yield "## {}\n\n{}".format(*headings[part])
        yield from (ENTRY.format(**entry._asdict()) for entry in entries)


def _machines(entries: list[Entry]) -> Iterator[str]:
    """Name the commonest machine, and then each other with what it measured."""
    titles = defaultdict(list)
    for entry in entries:
        titles[entry.machine].append(entry.title)
    usual, *others = sorted(titles, key=lambda machine: -len(titles[machine]))
    yield f"Measured on {usual}."
    for machine in others:
        yield f"Measured on {machine}: {'; '.join(titles[machine])}."


def _contents(entries: list[Entry]) -> str:
    links = []
    for entry in entries:
        met, missed = entry.text.count(MET), entry.text.count(MISSED)
        note = f" ({missed} of {met + missed} targets missed)" if missed else ""
        links.append(f"[{entry.title}](#{entry.name}){note}")
    return " · ".join(links)
