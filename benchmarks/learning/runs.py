"""Trains and scores over the seeds from 0, with nothing written or said."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from benchmarks.harness import over_seeds
from trundle import launch as api
from trundle.launch import Launch, Operator, Result
from trundle.launch.running.result import estimate


class Quiet(Operator):
    def say(self, message: str) -> None:
        pass


train = partial(api.train, out=None, operator=Quiet())
run = partial(api.run, out=None, operator=Quiet())


class Place(NamedTuple):
    """Where a trained policy is scored, and on how many trials."""

    launch: Launch
    trials: int | None = None


def transfers(
    launch: Launch, places: Sequence[Place], seeds: int, **options
) -> list[Sequence[Result]]:
    """Train once for each seed. Return the trainings, then their policies' runs in each place."""

    def one_seed(seed: int) -> list[Result]:
        trained = train(launch, seed=seed, **options)
        scored = [run(at, policy=trained.learned, seed=seed, trials=n) for at, n in places]
        return [_without_policy(result) for result in (trained, *scored)]

    return list(zip(*over_seeds(one_seed, seeds), strict=True))


def trainings(launch: Launch, seeds: int, **options) -> Sequence[Result]:
    return transfers(launch, (), seeds, **options)[0]


def untrained_runs(launch: Launch, seeds: int, **options) -> Sequence[Result]:
    return over_seeds(lambda seed: _without_policy(run(launch, seed=seed, **options)), seeds)


def _without_policy(result: Result) -> Result:
    return replace(result, learned=None)  # A pusher's tables take tens of megabytes.


def scores(results: Iterable[Result], outcome: str = "score") -> np.ndarray:
    return np.array([result.outcomes[outcome].mean for result in results])


def first_holds(results: Iterable[Result], unsolved: int = 1000) -> np.ndarray:
    """Return the trial that first lasted to its limit, or `unsolved` where none did."""
    return np.array([result.solved_at_trial or unsolved for result in results])


class Share(NamedTuple):
    percent: float
    standard_error: float

    def __str__(self) -> str:
        return f"{self.percent:.0f} ± {self.standard_error:.0f}%"


def share(parts: np.ndarray, wholes: np.ndarray) -> Share:
    """Return one mean as a share of another, from two or more seeds that they have in common."""
    ratio = estimate(100 * parts, wholes, "%")
    return Share(ratio.mean, ratio.standard_error)
