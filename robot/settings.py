"""The base of every group of settings in a launch file."""

import math
from typing import Any, Literal, get_origin

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator, model_validator

from trundle.robot.errors import unknown


class Settings(BaseModel):
    """Immutable and checked: no unknown key, no NaN or infinity, no `true` for a number."""

    model_config = ConfigDict(
        frozen=True,
        allow_inf_nan=False,
        validate_default=True,
        use_attribute_docstrings=True,
        defer_build=True,  # A run uses few of them, and building all would slow its start.
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        return table

    @field_validator("*", mode="before")
    @classmethod
    def _read_as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        kind = cls.model_fields[str(info.field_name)].annotation
        if isinstance(value, bool) and kind not in (bool, Any):
            raise ValueError("true and false are not values of this setting")
        if kind is Any and isinstance(value, float) and not math.isfinite(value):
            raise ValueError("it must be a finite number")
        if isinstance(value, str) and get_origin(kind) is Literal:
            return value.lower()
        return value

    def as_table(self) -> dict[str, Any]:
        """Return the settings as a launch file would hold them."""
        return self.model_dump(mode="json", exclude_none=True)

    def meaning(self) -> dict[str, Any]:
        """Return the settings that decide what a policy's states and actions stand for."""
        return {}
