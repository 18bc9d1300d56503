"""Sorts runs into groups that differ only in their seeds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from trundle.launch.reports.saved import SavedRun
from trundle.launch.running.result import Estimate, estimate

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
    alike = defaultdict(list)
    for settings, some in members.items():
        alike[_controller(some)].append(settings)
    in_all = frozenset.intersection(*members)
    in_alike = {name: frozenset.intersection(*sets) for name, sets in alike.items()}
    groups = []
    for number, ((settings, some), colour) in enumerate(zip(members.items(), cycle(COLOURS)), 1):
        name = _controller(some)
        differences = [
            f"{key} = {value}"
            for key, value in sorted(settings)
            # That another controller has other settings is no news.
            if (key, value) not in (in_alike[name] if key.startswith("controller.") else in_all)
        ]
        label = f"{name} ({number})" if len(alike[name]) > 1 else name
        groups.append(Group(label, colour, differences, some))
    return groups


def _controller(runs: list[SavedRun]) -> str:
    return str(runs[0].setting("controller", "name"))


def _flat(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, str(value)
