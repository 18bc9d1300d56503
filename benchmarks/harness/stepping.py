"""Work to time: so many steps of training, or of an environment."""

from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks.harness.timing import Take
from trundle.launch import Launch, train


def training(launch: Launch, out: Path | None = None) -> Take:
    return lambda steps: train(launch, steps=steps, trials=0, out=out, report=False).steps


def training_whole_trials(launch: Launch) -> Take:
    """Ending a run inside a trial can cost more than a short round of compiled steps does."""

    def take(trials: int) -> int:
        end = {"train.trials": trials, "train.steps": 0, "train.hold_trials": 0}
        return train(replace(launch, settings={**launch.settings, **end}), trials=0, out=None).steps

    return take


def stepping(env: Any, actions: list[Any]) -> Take:
    """Go round the actions, and reset at the end of each episode."""
    env.reset(seed=0)
    endless = cycle(actions)

    def take(steps: int) -> int:
        for action in islice(endless, steps):
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return steps

    return take


def random_actions(env: Any, count: int = 10_000) -> list[Any]:
    """Draw them beforehand, since Gymnasium takes longer to draw one than a step takes."""
    env.action_space.seed(0)
    drawn = [env.action_space.sample() for _ in range(count)]
    return [action if action.ndim else int(action) for action in drawn]
