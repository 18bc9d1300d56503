"""Settings that may be a range, such as `[0.8, 1.2]`, from which each simulated trial draws."""

from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field, TypeAdapter

from trundle.robot.settings import Settings

Ranged = float | tuple[float, float]  # Declare one as `Annotated[Ranged, within(least, most)]`.

SettingsT = TypeVar("SettingsT", bound=Settings)


def within(least: float, most: float) -> BeforeValidator:
    """Return the check of a number, or of both ends of a range."""
    number: Any = Annotated[float, Field(ge=least, le=most, allow_inf_nan=False)]
    checked = TypeAdapter(number).validate_python

    def check(value: Any) -> Ranged:
        ends = value if isinstance(value, list | tuple) else (value, value)
        if len(ends) != 2 or any(isinstance(end, bool) for end in ends):
            raise ValueError("give one number, or a range of two, as in [0.8, 1.2]")
        low, high = float(checked(ends[0])), float(checked(ends[1]))
        if low > high:
            raise ValueError(f"a range begins with its lower end. Write [{high:g}, {low:g}].")
        return low if low == high else (low, high)

    return BeforeValidator(check, json_schema_input_type=number | tuple[number, number])


def lowest(value: Ranged) -> float:
    return value[0] if isinstance(value, tuple) else value


def highest(value: Ranged) -> float:
    return value[1] if isinstance(value, tuple) else value


def middle(value: Ranged) -> float:
    return (lowest(value) + highest(value)) / 2


def may_vary(kind: type[Settings]) -> list[str]:
    """Return the names of the settings that accept a range."""
    return [name for name, field in kind.model_fields.items() if field.annotation == Ranged]


def ranges_in(settings: Settings) -> dict[str, tuple[float, float]]:
    """Return the settings that have been given a range."""
    values = {name: getattr(settings, name) for name in may_vary(type(settings))}
    return {name: value for name, value in values.items() if isinstance(value, tuple)}


def typical(settings: SettingsT) -> SettingsT:
    """Return the settings with each range narrowed to its middle."""
    middles = {name: middle(ends) for name, ends in ranges_in(settings).items()}
    return settings.model_copy(update=middles)
