"""Train a launch with each combination of some settings, on several seeds, and rank them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from trundle.launch.commands.sweeps.workers import crew
from trundle.launch.config.launch import Launch
from trundle.launch.running.operator import Operator

if TYPE_CHECKING:
    from trundle.launch.commands.sweeps.ranking import Sweep


def sweep(
    launch: Launch | str | Path,
    vary: Mapping[str, Sequence[Any]] | None = None,
    *,
    seeds: int | None = None,
    seed: int | None = None,
    steps: int | None = None,
    trials: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    resume: str | Path | None = None,
    trust: bool = False,
    out: str | Path = "runs",
    operator: Operator | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> "Sweep":
    """Train and score each combination of `vary`'s values on `seeds` seeds, from `seed` on.

    `resume` takes a sweep's folder. It supplies the options that are left out, and no run that
    it holds is done again. Classes that only the folder names are imported only with `trust`.
    """
    say = (operator or Operator()).say
    with crew(workers, scheduler, say) as carry_out:
        # Not sooner: these take as long to import as the workers take to start.
        from trundle.launch.commands.sweeps.conduct import conduct
        from trundle.launch.commands.sweeps.request import requested

        request = requested(launch, vary or {}, seeds=seeds, seed=seed, steps=steps, trials=trials)
        if resume is not None:
            request = request.resuming(resume, trust)
        return conduct(request, out, carry_out, say, progress)
