"""One JSON Schema for the launch files of every built-in rig, for editors and validators."""

import json
from typing import Any

from trundle.launch.commands.reference.sections import Schema, Section, schema_of, sections_of
from trundle.launch.config.config import SECTIONS
from trundle.launch.rigs import RIGS, rig_named

OWN = {"type": "string", "pattern": ":", "description": "Your own class, as module:Class."}


def launch_schema() -> Schema:
    definitions: Schema = {}
    rules = []
    for name in RIGS:
        sections = list(sections_of(rig_named(name)))
        tables = {
            table: _table([one for one in sections if one.name == table], name, definitions)
            for table in SECTIONS
        }
        rules.append(_when("rig", name, {"properties": tables}, default=False))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Trundle launch file",
        "type": "object",
        "required": ["rig"],
        "properties": {"rig": {"anyOf": [{"enum": list(RIGS)}, OWN]}}
        | {table: {"type": "object"} for table in SECTIONS},
        "additionalProperties": False,
        "allOf": rules,
        "$defs": definitions,
    }


def _table(choices: list[Section], rig: str, definitions: Schema) -> Schema | bool:
    """Return the rules of one section. They depend on what it names, if it has a choice."""
    if not choices:
        return False
    if not choices[0].chosen_by:
        return _closed(choices[0], rig, definitions)
    key = choices[0].chosen_by[0]
    names = [one.chosen_by[1] for one in choices if one.chosen_by]
    rules = [
        _when(key, name, _closed(one, rig, definitions), default=name == names[0])
        for name, one in zip(names, choices, strict=True)
    ]
    return {"properties": {key: {"anyOf": [{"enum": names}, OWN]}}, "allOf": rules}


def _when(key: str, value: str, then: Schema, default: bool) -> Schema:
    condition = {"properties": {key: {"const": value}}, "required": [] if default else [key]}
    return {"if": condition, "then": then}


def _closed(section: Section, rig: str, definitions: Schema) -> Schema:
    # Two rigs' models may share a name, so each rig's definitions get its own as a prefix.
    prefix = f"{rig}.{section.chosen_by[1] if section.chosen_by else section.name}."
    text = json.dumps(schema_of(section.kind)).replace("#/$defs/", f"#/$defs/{prefix}")
    schema: dict[str, Any] = json.loads(text)
    for name, inner in schema.pop("$defs", {}).items():
        definitions[prefix + name] = inner | {"additionalProperties": False}
    for key, default in section.defaults.items():
        schema["properties"][key]["default"] = default
    if section.chosen_by:
        schema["properties"][section.chosen_by[0]] = True
    required = [key for key in schema.get("required", ()) if key not in section.defaults]
    return schema | {"required": required, "additionalProperties": False}
