"""Sorts runs into groups that differ only in their seeds."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from trundle.launch.reports.result import Estimate, estimate
from trundle.launch.reports.saved import SavedRun

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")


class Group(NamedTuple):
    label: str
    colour: str
    differences: list[str]  # From the other groups.
    runs: list[SavedRun]

    def score(self, unit: str) -> Estimate | None:
        """Return the mean score: its error is over the seeds, or over one seed's trials."""
        scored = [run.summary for run in self.runs if run.summary.score is not None]
        if not scored:
            return None
        mean = estimate(np.array([summary.score for summary in scored]), np.ones(len(scored)), unit)
        return mean if len(scored) > 1 else mean._replace(standard_error=scored[0].score_se)


def grouped(runs: Sequence[SavedRun]) -> list[Group]:
    members: dict[frozenset[tuple[str, str]], list[SavedRun]] = {}
    for run in runs:
        doing = {"command": "train" if run.trained else "run", "backend": run.summary.backend}
        members.setdefault(frozenset(_flat(run.table | doing)), []).append(run)
    groups = []
    for number, (settings, colour) in enumerate(zip(members, cycle(COLOURS)), 1):
        controller = str(members[settings][0].setting("controller", "name"))
        alike = [other for other in members if ("controller.name", controller) in other]
        # Another controller has other settings, and that is no news.
        own = {pair for pair in settings if pair[0].startswith("controller.")}
        odd = (settings - own).difference(frozenset.intersection(*members))
        odd |= own.difference(frozenset.intersection(*alike or [settings]))
        label = f"{controller} ({number})" if len(alike) > 1 else controller
        differences = [f"{key} = {value}" for key, value in sorted(odd)]
        groups.append(Group(label, colour, differences, members[settings]))
    return groups


def _flat(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, str(value)
