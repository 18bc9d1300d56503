"""Work to time: so many steps of training, or of an environment."""

from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from trundle.launch import Launch, train

Take = Callable[[int], object]


def training(launch: Launch, out: Path | None = None) -> Take:
    return lambda steps: train(launch, steps=steps, trials=0, out=out, report=False)


def stepping(env: Any, actions: list[Any]) -> Take:
    """Go round the actions, and reset at the end of each episode."""
    env.reset(seed=0)

    def take(steps: int) -> None:
        for action in islice(endless, steps):
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    endless = cycle(actions)
    return take


def random_actions(env: Any, count: int = 10_000) -> list[Any]:
    """Draw them beforehand, since Gymnasium takes longer to draw one than a step takes."""
    env.action_space.seed(0)
    drawn = [env.action_space.sample() for _ in range(count)]
    return [action if action.ndim else int(action) for action in drawn]
