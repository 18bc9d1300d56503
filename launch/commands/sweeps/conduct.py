"""Takes a sweep from its plan to its ranking, and writes each run down as it ends."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from trundle.launch.commands.sweeps import ledger
from trundle.launch.commands.sweeps.grid import described
from trundle.launch.commands.sweeps.outputs import RUNS, import_libraries, write_outputs
from trundle.launch.commands.sweeps.plan import planned
from trundle.launch.commands.sweeps.ranking import Standing, Sweep, ranked
from trundle.launch.commands.sweeps.request import Request
from trundle.launch.commands.sweeps.workers import CarryOut, Run
from trundle.launch.config.backslashes import checked_path
from trundle.launch.running.signals import Signals
from trundle.launch.storage import run_folder
from trundle.robot.errors import InputError


def conduct(
    request: Request,
    out: str | Path,
    carry_out: CarryOut,
    say: Callable[[str], None],
    progress: Callable[[int, int], None],
) -> Sweep:
    plan, config = planned(request)
    folder = request.folder or _new_folder(checked_path(out), config.path.stem)
    request.save(folder)
    rows, seeds = ledger.finished(folder), request.each_seed()
    runs = [Run(order, seed) for seed in seeds for order in plan]
    todo = [run for run in runs if run.key not in rows]
    say(f"{len(todo):,} of {len(runs):,} runs to do. If it is cut short, add --resume {folder}")
    with Signals() as signals, closing(carry_out(todo)) as finished:
        for done, (run, row) in enumerate(finished, len(runs) - len(todo) + 1):
            rows[run.key] = row
            with signals.deferred():  # An import may swallow what a signal raises.
                ledger.note(folder, run.key, row)
                progress(done, len(runs))
                import_libraries()
            signals.check()

    standings = [
        Standing(settings, [rows[Run(order, seed).key] for seed in seeds])
        for order, settings in plan.items()
    ]
    score = config.rig.outcomes[0]
    ranking = ranked(standings, score.lower_is_better)
    write_outputs(folder, config.path.stem, score, ranking)
    _tell_of_failures(ranking, say)
    return Sweep(ranking, score.unit, folder)


def _new_folder(out: Path, name: str) -> Path:
    run_folder.check_writable(out)
    return run_folder.new_folder(out, f"{name}-sweep")


def _tell_of_failures(ranking: list[Standing], say: Callable[[str], None]) -> None:
    errors = [(one, run) for one in ranking for run in one.runs if "error" in run]
    if errors:
        one, run = errors[0]
        first = f"{described(one.settings)} seed {run['seed']}: {run['error']}".strip()
        if not ranking[0].scores:
            raise InputError(f"every run failed, as did {first}")
        say(f"{len(errors):,} of the runs failed, and {RUNS} says why. One was {first}")
