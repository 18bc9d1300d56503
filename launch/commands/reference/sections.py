"""Every section that a built-in rig's launch file may have, and the settings in each."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from trundle.drivers.driver import installed
from trundle.launch.config.config import Training
from trundle.launch.rigs.rig import Rig
from trundle.robot.limits import Limits
from trundle.robot.settings import Settings

Schema = dict[str, Any]

BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


class Section(NamedTuple):
    name: str
    kind: type[Settings]
    chosen_by: tuple[str, str] | None = None  # The key and the value that select these settings.
    defaults: Mapping[str, Any] = {}  # The rig's, over those of the model.


class Setting(NamedTuple):
    key: str
    default: Any  # None if there is none.
    takes: str
    description: str


def sections_of(rig: type[Rig]) -> Iterator[Section]:
    yield Section("robot", rig.body_settings)
    yield Section("world", rig.world_settings)
    yield Section("task", rig.task.settings, ("name", rig.name))
    for name, recipe in rig.controllers.items():
        yield Section("controller", recipe.settings, ("name", name))
    yield Section("train", Training, defaults=rig.training)
    for name, entry in sorted(installed(rig.name).items()):
        yield Section("serial", entry.load().settings, ("driver", name))
    yield Section("limits", Limits)
    yield Section("mock", rig.mock_settings)


@cache
def schema_of(kind: type[Settings]) -> Schema:
    """Return a model's JSON Schema. A field that only changes a default keeps its description."""
    schema = kind.model_json_schema(ref_template="#/$defs/{model}")
    for key, field in schema["properties"].items():
        bases = (base.model_fields.get(key) for base in kind.__mro__ if issubclass(base, Settings))
        texts = [base.description for base in bases if base and base.description]
        field["description"] = " ".join(texts[0].split()) if texts else ""
    return schema


def settings_in(section: Section) -> list[Setting]:
    schema = schema_of(section.kind)
    return [
        Setting(
            key,
            section.defaults.get(key, field.get("default")),
            _takes(field),
            field["description"],
        )
        for key, field in schema["properties"].items()
    ]


def inner_models(kind: type[Settings]) -> dict[str, list[Setting]]:
    """Return the settings of the tables that stand inside a section, by the name of their kind."""
    return {
        name: [
            Setting(key, field.get("default"), _takes(field), field.get("description", ""))
            for key, field in inner["properties"].items()
        ]
        for name, inner in schema_of(kind).get("$defs", {}).items()
        if "properties" in inner
    }


def _takes(field: Schema) -> str:
    if options := [one for one in field.get("anyOf", ()) if one.get("type") != "null"]:
        ranged = [one.get("type") for one in options] == ["number", "array"]
        return f"{_takes(options[0])}, or a range" if ranged else " or ".join(map(_takes, options))
    if "$ref" in field:
        return str(field["$ref"]).rpartition("/")[2]
    if choices := field.get("enum") or ([field["const"]] if "const" in field else []):
        return ", ".join(map(json.dumps, choices))
    if field.get("type") == "array":
        return f"list of {_takes(field['items'])}" if field.get("items") else "list"
    bounds = ", ".join(f"{sign} {field[key]:g}" for key, sign in BOUNDS.items() if key in field)
    kind = {"object": "table", "boolean": "true or false"}.get(field.get("type", ""))
    return f"{kind or field.get('type', 'any')} {bounds}".strip()
