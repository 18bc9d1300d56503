"""What the benchmarks share. Settings were tuned on seeds from 1,000 up, and these start at 0."""

import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor

import numpy as np

TRUNDLE = [sys.executable, "-c", "from trundle.launch.cli import main; main()"]


def over_seeds(measure: Callable[[int], object], seeds: int = 20) -> np.ndarray:
    """Return one row per seed, using every core."""
    with ProcessPoolExecutor() as pool:
        return np.array(list(pool.map(measure, range(seeds))), float)


def spread(values: Iterable[float], digits: int = 2) -> str:
    """Return the mean and its standard error."""
    values = np.fromiter(values, float)
    return f"{values.mean():.{digits}f} ± {values.std(ddof=1) / len(values) ** 0.5:.{digits}f}"


def report(what: str, figure: str) -> None:
    print(f"{what:<62} {figure}", flush=True)
