"""The grid world's largest error |U - U*|, over 20 seeds. It draws docs/images/gridworld.png."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from common import report, spread

from trundle.launch import Launch, train
from trundle.launch.pictures.palette import AMBER, BLUE, FLOOR, GREEN, RED
from trundle.launch.reports.charts import chart
from trundle.launch.running.result import Result

SEEDS = range(20)
LEARNERS = ("sweeping", "certainty-equivalent", "one-backup", "q", "td")
FROM_THE_CORNER = {"world.start": [1, 1]}
STRATEGIES = ("random", "greedy", "epsilon-greedy", "boltzmann")
RATES = {
    f"constant, {alpha}": {"controller.rate": "constant", "controller.alpha": alpha}
    for alpha in (0.5, 0.1, 0.01)
} | {"decaying, 5 / (5 + t)": {}}
PANELS = {
    "Learning rate": RATES,
    "Exploration, from any cell": {name: {"controller.exploration": name} for name in STRATEGIES},
    "Exploration, from (1, 1)": {
        name: {"controller.exploration": name} | FROM_THE_CORNER for name in STRATEGIES
    },
}
DRAWN_STEPS = np.geomspace(100, 200_000, 80)
HERE = Path(__file__).parent


def trained(controller: str, settings: dict) -> list[Result]:
    launch = Launch("gridworld", controller=controller, settings=settings)
    return [train(launch, seed=seed, trials=1, out=None) for seed in SEEDS]


def errors(results: list[Result]) -> str:
    scores = [result.score for result in results]
    return f"{spread(scores, 4)}   at worst {max(scores):.4f}"


def curve(result: Result) -> np.ndarray:
    steps, error, trials = (result.history[name] for name in ("steps", "error", "trials"))
    return np.interp(DRAWN_STEPS, steps.cumsum(), error / trials)


def steps_per_s(controller: str, settings: dict, steps: int) -> float:
    launch = Launch("gridworld", controller=controller, settings=settings)
    train(launch, steps=1, trials=0, out=None)  # Compiles, and solves the grid.
    start_s = time.process_time()
    train(launch, steps=steps, trials=0, out=None)
    return steps / (time.process_time() - start_s)


def draw(figure) -> None:
    figure.set_size_inches(11, 3.8)
    panels = figure.subplots(1, len(PANELS), sharey=True)
    for axes, (title, lines) in zip(panels, PANELS.items(), strict=True):
        for (name, settings), colour in zip(lines.items(), (AMBER, RED, BLUE, GREEN), strict=True):
            results = trained("q", settings)
            report(f"q. {title}: {name}", errors(results))
            axes.loglog(DRAWN_STEPS, np.mean(list(map(curve, results)), 0), c=colour, label=name)
        axes.set(title=title, xlabel="steps")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.grid(color=FLOOR)
        axes.legend(loc="lower left")
    panels[0].set_ylabel("largest error |U - U*|")


def main() -> None:
    gymnasium_per_s = float(subprocess.check_output([sys.executable, HERE / "gymnasium_q.py"]))

    def speed(*run) -> str:
        per_s = steps_per_s(*run)
        return f"{per_s / 1e6:.1f} million, {per_s / gymnasium_per_s:.0f} times the Gymnasium loop"

    for controller in LEARNERS:
        report(f"{controller}: from any cell", errors(trained(controller, {})))
        report("  from (1, 1)", errors(trained(controller, FROM_THE_CORNER)))
        report("  steps per CPU second", speed(controller, {}, 2_000_000))
    short_trials = {"world.grid": "\n".join([". +1 " * 50] * 100)}  # The most exams, of most cells.
    report("q on 100 by 100 cells: steps per CPU second", speed("q", short_trials, 2_000_000))
    (HERE.parent / "docs/images/gridworld.png").write_bytes(chart(draw))


if __name__ == "__main__":
    main()
