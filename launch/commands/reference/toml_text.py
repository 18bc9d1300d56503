"""Values as a person would type them in a launch file."""

import json
from typing import Any


def inline(value: Any) -> str:
    """Return TOML on one line, which tomli-w does not offer."""
    if isinstance(value, dict):
        pairs = (f"{key} = {inline(item)}" for key, item in value.items() if item is not None)
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(inline, value))}]"
    return json.dumps(value, ensure_ascii=False)
