"""Figures, targets and tables, as Markdown."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev
from typing import NamedTuple

MET, MISSED = ": met", ": **missed**"
PREFIXES = ((1e6, " M"), (1e3, " k"))


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[object]]
    caption: str = ""

    def __str__(self) -> str:
        lines = [
            [str(cell).replace("|", r"\|") for cell in row] for row in (self.columns, *self.rows)
        ]
        widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        table = "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
        return f"{self.caption}\n\n{table}".lstrip()


def spread(values: Iterable[float], digits: int = 2) -> str:
    """Return the mean and its standard error, which one value alone does not have."""
    sample = [float(value) for value in values]
    mean = f"{fmean(sample):,.{digits}f}"
    if len(sample) == 1:
        return mean
    return f"{mean} ± {stdev(sample) / len(sample) ** 0.5:,.{digits}f}"


def abridged(values: Sequence[float]) -> str:
    """Like `spread`, to three digits, and in thousands (k) or millions (M). Values are above 0."""
    mean = fmean(values)
    scale, prefix = next((unit for unit in PREFIXES if mean >= unit[0]), (1, ""))
    return spread([value / scale for value in values], _decimals(mean / scale)) + prefix


def three_digits(value: float) -> str:
    return f"{value:,.{_decimals(value)}f}"


def _decimals(value: float) -> int:
    return max(0, 2 - math.floor(math.log10(value)))


def target(aim: str, met: bool) -> str:
    """Return a cell that states an aim and its outcome. The page counts these."""
    return aim + (MET if met else MISSED)


def at_least(value: float, bound: float, unit: str = "") -> str:
    return target(f"≥ {bound:,g} {unit}".rstrip(), value >= bound)


def at_most(value: float, bound: float, unit: str = "") -> str:
    return target(f"≤ {bound:,g} {unit}".rstrip(), value <= bound)
