"""The task's verdict on a step, for our own learners and for an outside agent alike."""

import math
from typing import Any

from trundle.controllers import Task
from trundle.robot.errors import InputError
from trundle.robot.kernel import kernel


@kernel
def judged(task: Task[Any], before: Any, reading: Any) -> tuple[float, bool]:
    """Return the reward, and whether the trial has failed."""
    reward, failed = task.judge(before, reading)
    if not math.isfinite(reward):
        raise InputError("the task's reward is not a finite number. Mend its judge().")
    return reward, failed
