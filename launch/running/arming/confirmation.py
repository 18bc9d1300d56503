"""What the operator must agree to before real motors move."""

from trundle.launch.running.job import Job
from trundle.launch.running.operator import Operator
from trundle.robot import InputError


def confirm(operator: Operator, notice: str) -> None:
    if not operator.confirms(notice):
        raise InputError("that was not confirmed, so nothing has moved. Answer y, or add --yes.")


def notice_of(job: Job, where: str, steps_done: int) -> str:
    caution, limits = job.config.robot_rig.caution, f"Limits: {job.config.describe_limits()}."
    if job.by_hand:
        return (
            f"The {where} will move at each key. {caution}\n{limits}\n"
            "Ctrl-C stops it, even within a move."
        )
    lines = [
        f"The {where} is about to move. {caution}",
        limits,
        _length(job, steps_done),
    ]
    if job.guard:
        lines.append(
            "The guard saves only a learner that has beaten the deployed policy here. "
            f"Its checks begin after {job.guard.first_stretch} decisions."
        )
    return "\n".join([*lines, "Ctrl-C stops and saves."])


def _length(job: Job, steps_done: int) -> str:
    config, run_time_s = job.config, job.config.limits.run_time_s
    assert config.serial
    decision_s = config.rig.decision_s() + config.serial.maker.delay_s
    steps = min(max(0, job.goal.steps - steps_done), job.goal.trials * config.train.trial_steps)
    length = f"{steps:,} decisions take about {steps * decision_s / 60:,.1f} min"
    if job.guard and job.guard.checks_on_top:
        length += ", and the guard's checks come on top"
    if steps * decision_s > run_time_s:
        length += f"; the run time ends it after about {run_time_s / decision_s:,.0f}"
    return f"{length}."
