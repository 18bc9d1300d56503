"""Train a launch with each combination of some settings, on several seeds, and rank them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from trundle.launch.commands.sweeps import ledger
from trundle.launch.commands.sweeps.grid import Grid, described
from trundle.launch.commands.sweeps.outputs import import_libraries, write_outputs
from trundle.launch.commands.sweeps.plan import planned
from trundle.launch.commands.sweeps.ranking import Standing, ranked
from trundle.launch.commands.sweeps.workers import Run, on_a_cluster, on_this_machine
from trundle.launch.config import tables
from trundle.launch.config.arguments import as_launch, as_path, check_counts
from trundle.launch.config.backslashes import checked_path
from trundle.launch.config.config import Config
from trundle.launch.config.launch import Launch
from trundle.launch.config.plugins import name_of
from trundle.launch.running.operator import Operator
from trundle.launch.running.signals import Signals
from trundle.launch.storage import run_folder
from trundle.robot.errors import InputError

SEEDS = 10
MOST_WORKERS = 1024


@dataclass(frozen=True)
class Sweep:
    ranking: list[Standing]  # The best comes first.
    unit: str
    folder: Path

    def summary(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        ranking = [{"settings": one.settings} | one.summary() for one in self.ranking]
        runs = [run | {"settings": one.settings} for one in self.ranking for run in one.runs]
        return {"runs": runs, "ranking": ranking, "sweep_dir": str(self.folder)}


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
    out: str | Path = "runs",
    operator: Operator | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Sweep:
    """Train and score each combination of `vary`'s values on `seeds` seeds, from `seed` on.

    `resume` takes a sweep's folder. It supplies the options that are left out, and no run that
    it holds is done again.
    """
    launch, say = as_launch(launch), (operator or Operator()).say
    _check_where(launch, workers, scheduler)
    grid = {_full(key): _plain(values) for key, values in (vary or {}).items()}
    counts = {"seeds": seeds, "seed": seed, "steps": steps, "trials": trials}
    if folder := as_path(resume):
        saved = ledger.load_options(folder)
        launch, grid = _resumed(launch, grid, saved, folder)
        counts = {name: getattr(saved, name) if n is None else n for name, n in counts.items()}
    seeds, seed, steps, trials = counts.values()
    check_counts(seeds=(seeds, 1), seed=(seed, 0), steps=(steps, 1), trials=(trials, 1))
    each_seed = range(seed or 0, (seed or 0) + (seeds or SEEDS))
    plan, config = planned(launch, grid, len(each_seed), steps, trials)

    folder = folder or _new_folder(checked_path(out), config)
    ledger.save_options(folder, ledger.Options(**_plain(counts | _kept(config, launch, grid))))
    rows = ledger.finished(folder)
    runs = [Run(order, seed) for seed in each_seed for order in plan]
    todo = [run for run in runs if (run.order.digest, run.seed) not in rows]
    say(f"{len(todo):,} of {len(runs):,} runs to do. If it is cut short, add --resume {folder}")
    work = on_a_cluster(todo, scheduler, say) if scheduler else on_this_machine(todo, workers)
    with Signals() as signals, closing(work):
        for done, (run, row) in enumerate(work, len(runs) - len(todo) + 1):
            rows[run.order.digest, run.seed] = row
            with signals.deferred():  # An import may swallow what a signal raises.
                ledger.note(folder, (run.order.digest, run.seed), row)
                progress(done, len(runs))
                import_libraries()
            signals.check()

    standings = [
        Standing(settings, [rows[order.digest, seed] for seed in each_seed])
        for order, settings in plan.items()
    ]
    score = config.rig.outcomes[0]
    ranking = ranked(standings, score.lower_is_better)
    write_outputs(folder, config.path.stem, score, ranking)
    _tell_of_failures(ranking, say)
    return Sweep(ranking, score.unit, folder)


def _check_where(launch: Launch, workers: int | None, scheduler: str | None) -> None:
    if launch.on_hardware:
        raise InputError(
            f"{launch.port} is a real port, and a sweep would drive that robot unattended. "
            "Drop --port, or give --port emulator."
        )
    if workers is not None and not 1 <= workers <= MOST_WORKERS:
        raise InputError(f"--workers is {workers}. Give a number from 1 to {MOST_WORKERS}.")
    if workers and scheduler:
        raise InputError("a cluster has its own workers. Drop --workers or --scheduler.")


def _resumed(
    launch: Launch, grid: Grid, saved: ledger.Options, folder: Path
) -> tuple[Launch, Grid]:
    """Take what was left out from the sweep's own options."""
    if saved.launch != tables.load(launch.file)[0].stem:
        raise InputError(
            f"{folder} is a sweep of {saved.launch}. Name that launch, or drop --resume."
        )
    controller = launch.controller or saved.controller
    settings = {**saved.settings, **launch.settings}
    if launch.backend == "fast":
        launch = replace(launch, backend=saved.backend, port=saved.port)
    _check_where(launch, None, None)
    return replace(launch, controller=controller, settings=settings), grid or saved.vary


def _kept(config: Config, launch: Launch, grid: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "launch": config.path.stem,
        "backend": launch.backend,
        "port": launch.port,
        "controller": launch.controller,
        "settings": dict(launch.settings),
        "vary": grid,
    }


def _full(key: str) -> str:
    return "controller.name" if key.lower() == "controller" else key.lower()


def _plain(values: Any) -> Any:
    """Turn numpy's arrays, ranges and classes into what a launch file could hold."""

    def plain(value: Any) -> Any:
        if isinstance(value, type):
            return name_of(value)
        return value.tolist() if hasattr(value, "tolist") else list(value)

    return to_jsonable_python(values, fallback=plain)


def _new_folder(out: Path, config: Config) -> Path:
    run_folder.check_writable(out)
    return run_folder.new_folder(out, f"{config.path.stem}-sweep")


def _tell_of_failures(ranking: list[Standing], say: Callable[[str], None]) -> None:
    errors = [(one, run) for one in ranking for run in one.runs if "error" in run]
    if errors:
        one, run = errors[0]
        first = f"{described(one.settings)} seed {run['seed']}: {run['error']}".strip()
        if not ranking[0].scores:
            raise InputError(f"every run failed, as did {first}")
        say(f"{len(errors):,} runs failed; {ledger.RUNS} says why. One was {first}")
