"""The settings reference, docs/settings.md."""

from collections.abc import Iterator

from trundle.launch.commands.reference.sections import (
    Section,
    Setting,
    inner_models,
    sections_of,
    settings_in,
)
from trundle.launch.config.toml_text import inline
from trundle.launch.rigs import RIGS, rig_named
from trundle.launch.rigs.rig import RobotRig

OPENING = """# Settings

`trundle schema --markdown` writes this page from the settings models. A shipped launch file may
set other values than these defaults: `trundle init LAUNCH` shows them. A range is `[low, high]`.
"""
LONGEST_DEFAULT = 60


def settings_page() -> str:
    lines = [OPENING]
    shown: dict[str, str] = {}  # The heading under which each row first stands.
    for name in RIGS:
        rig = rig_named(name)
        lines.append(f"## {name}\n")
        for section in sections_of(rig):
            if issubclass(rig, RobotRig) or section.name != "limits":
                lines += _section(name, section, shown)
    return "\n".join(lines)


def _section(rig: str, section: Section, shown: dict[str, str]) -> Iterator[str]:
    chosen = f" {section.chosen_by[1]}" if section.chosen_by and section.name != "task" else ""
    heading = f"{rig} [{section.name}]{chosen}"
    if settings := settings_in(section):
        yield f"### {heading}\n"
        yield from _table(settings, heading, shown)
    for name, inner in inner_models(section.kind).items():
        if any(_row(setting) not in shown for setting in inner):
            yield f"Each {name} is a table:\n"
            yield from _table(inner, f"{heading}, {name}", shown)


def _table(settings: list[Setting], heading: str, shown: dict[str, str]) -> Iterator[str]:
    """Give each row once. Where it comes again, say where it stands."""
    repeated: dict[str, list[str]] = {}
    rows = []
    for setting in settings:
        if (first := shown.setdefault(_row(setting), heading)) == heading:
            rows.append(_row(setting))
        else:
            repeated.setdefault(first, []).append(f"`{setting.key}`")
    if rows:
        yield from ("| key | default | takes | meaning |", "|---|---|---|---|", *rows, "")
    for first, keys in repeated.items():
        yield f"As in {first}: {', '.join(keys)}.\n"


def _row(setting: Setting) -> str:
    key, default, takes, description = setting
    text = "" if default is None else f"`{inline(default)}`"
    cells = f"`{key}`", text if len(text) <= LONGEST_DEFAULT else "see `init`", takes, description
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
