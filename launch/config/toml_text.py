"""Values as a person would type them, in a launch file or after --set."""

import json
import re

from trundle.launch.config.plugins import name_of


def inline(value: object) -> str:
    """Return TOML on one line, which tomli-w does not offer."""
    if isinstance(value, dict):
        pairs = (f"{_key(key)} = {inline(item)}" for key, item in value.items() if item is not None)
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(inline, value))}]"
    return json.dumps(value, ensure_ascii=False, default=name_of)


def _key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else inline(key)
