"""Calibrate. The command line is a thin layer over this."""

import json
from dataclasses import replace
from pathlib import Path

from trundle.launch.commands.calibration.estimates import estimates
from trundle.launch.commands.calibration.fitting import Values, fit
from trundle.launch.commands.calibration.launch_file import check_destination, write_launch
from trundle.launch.commands.calibration.plot import draw_fit
from trundle.launch.commands.calibration.procedure import Procedure, Study, procedure_for
from trundle.launch.commands.calibration.record import Record, find_log, read_record
from trundle.launch.commands.calibration.result import Agreement, Calibration, Verdict
from trundle.launch.commands.calibration.routine import drive_routine
from trundle.launch.commands.calibration.series import Series
from trundle.launch.config.arguments import as_launch, as_path, check_counts
from trundle.launch.config.backslashes import checked_path
from trundle.launch.config.config import Config, configure
from trundle.launch.config.launch import Launch
from trundle.launch.config.overrides import overridden
from trundle.launch.reports.charts import chart
from trundle.launch.running.compiling import announcing_compilation
from trundle.launch.running.operator import Operator
from trundle.launch.storage import run_folder
from trundle.launch.storage.files import write_atomically
from trundle.robot import InputError
from trundle.robot.ranges import Ranged

PLOT, SUMMARY = "fit.png", "calibration.json"
HELD_OUT_SHARES = (0.25, 0.45)  # The second is for a log whose end shows too little.
LEAST_POINTS = 4  # Of a quantity, for the fit to be judged by it.


def calibrate(
    launch: Launch | str | Path,
    *,
    log: str | Path | None = None,
    to: str | Path | None = None,
    seed: int | None = None,
    out: str | Path = "runs",
    operator: Operator | None = None,
) -> Calibration:
    """Fit the simulator to a short routine on the launch's port, or to the step log of a run.

    The new launch file is `to`, or else NAME-calibrated.toml beside the old one. If the fit does
    not explain the held-out steps there is none, and the result's `failure` says why.
    """
    check_counts(seed=(seed, 0))
    config, out, to = configure(as_launch(launch)), checked_path(out), as_path(to)
    procedure = procedure_for(config.rig)
    _check_source(config, log)
    check_destination(config, to)
    run_folder.check_writable(out)
    operator, folder = operator or Operator(), None
    with announcing_compilation(operator.say):
        if log is None:
            log = folder = drive_routine(config, procedure, int(seed or 0), operator, out)
        path = find_log(checked_path(log))
        record = read_record(path, config, procedure.driven_by, procedure.most_steps)
        studies = _studies(config, procedure, record, path)
        if folder is None:
            folder = run_folder.create(out, f"{config.path.stem}-calibration", config.as_table())
        result = _fitted(config, procedure, *studies, record.steps, folder)
    settings = {
        key: estimate.new
        for key, estimate in result.estimates.items()
        if estimate.verdict is not Verdict.UNDETERMINED
    }
    if cause := _cause_for_doubt(config, procedure, result, settings):
        failure = f"{cause}, so no launch file was written. {procedure.advice}"
        result = replace(result, failure=failure)
    else:
        result = replace(result, implied=procedure.implied(overridden(config.launch, settings)))
        written = write_launch(config, {**settings, **result.implied}, result.findings(), to)
        result = replace(result, launch_file=written)
    write_atomically(folder / SUMMARY, json.dumps(result.summary(), indent=2).encode())
    return result


def _check_source(config: Config, log: str | Path | None) -> None:
    if log is None and config.launch.backend != "serial":
        raise InputError(
            "calibrate needs a robot or its log. Add --port /dev/ttyUSB0, --port emulator or "
            "--log RUN."
        )
    if log is not None and config.launch.port:
        raise InputError("--log fits steps that were taken, and --port takes new ones. Drop one.")


def _studies(
    config: Config, procedure: Procedure, record: Record, path: Path
) -> tuple[Study, Study]:
    """Return the study to fit, and the one that is held out."""
    if record.steps < procedure.least_steps:
        raise InputError(
            f"{path} is too short: it has {record.steps} steps, and a fit needs "
            f"{procedure.least_steps}. Give a longer run, or let the routine run to its end."
        )
    for share in HELD_OUT_SHARES:
        early, late = record.split(share)
        try:
            return procedure.study(config, early), procedure.study(config, late)
        except InputError as refusal:
            reason = refusal.args[0]
    raise InputError(f"{path}: {reason}")


def _fitted(
    config: Config, procedure: Procedure, study: Study, held_out: Study, steps: int, folder: Path
) -> Calibration:
    def motion(values: Values) -> list[Series]:
        compared = held_out.compare(values)
        return [each for each in compared if each.is_motion and len(each.robot) >= LEAST_POINTS]

    fitted = fit(study.unknowns, study.compare, procedure.restarts)
    found = estimates(config, study, fitted)
    guesses = {unknown.key: unknown.guess for unknown in study.unknowns}
    kept = {key for key, estimate in found.items() if estimate.verdict is Verdict.UNDETERMINED}
    # Judge what would be written. Numbers that are no setting help the old settings too.
    new = motion({key: guesses[key] if key in kept else fitted[key].value for key in guesses})
    old = motion({key: guesses[key] if key in found else fitted[key].value for key in guesses})
    write_atomically(folder / PLOT, chart(lambda figure: draw_fit(figure, old, new)))
    agreement = {
        after.label: Agreement(before.explained(), after.explained())
        for before, after in zip(old, new, strict=True)
    }
    return Calibration(found, agreement, steps, folder, folder / PLOT)


def _cause_for_doubt(
    config: Config, procedure: Procedure, result: Calibration, settings: dict[str, Ranged]
) -> str:
    label, worst = min(result.held_out.items(), key=lambda item: item[1].new)
    if worst.new < procedure.least_explained:
        return (
            f"the fit does not explain the held-out steps: {worst.new:.0%} of '{label}', where "
            f"{procedure.least_explained:.0%} is needed"
        )
    if not settings:
        return "these steps determine no setting"
    try:
        overridden(config.launch, settings)
    except InputError as refusal:
        return f"the fitted settings describe no possible robot ({refusal})"
    return ""
