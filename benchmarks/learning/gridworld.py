"""The grid world.

The largest error `|U - U*|` in the [4x3 world](gridworld.md) after 200,000 steps, over 20 seeds.
It also draws that page's plot of learning rates and exploration.
"""

import numpy as np

from benchmarks.harness import IMAGES, Table, at_most, spread, target
from benchmarks.learning.runs import scores, trainings
from trundle.launch import Launch, Result
from trundle.launch.pictures.palette import AMBER, BLUE, FLOOR, GREEN, RED
from trundle.launch.reports.charts import chart
from trundle.sim.games.gridworld.settings import GridSettings
from trundle.sim.games.gridworld.solution import solve

# Russell and Norvig's utilities of the 4x3 world, in reading order.
TEXTBOOK = [0.812, 0.868, 0.918, 1, 0.762, 0.660, -1, 0.705, 0.655, 0.611, 0.388]
DEFAULT = "sweeping"
CONTROLLERS = (DEFAULT, "certainty-equivalent", "one-backup", "q", "td")
FROM_THE_CORNER = {"world.start": [1, 1]}
STRATEGIES = ("random", "greedy", "epsilon-greedy", "boltzmann")
CONSTANT_RATES = {
    f"constant, {alpha}": {"controller.rate": "constant", "controller.alpha": alpha}
    for alpha in (0.5, 0.1, 0.01)
}
PANELS = {
    "Learning rate": CONSTANT_RATES | {"decaying, 5 / (5 + t)": {}},
    "Exploration, from any cell": {name: {"controller.exploration": name} for name in STRATEGIES},
    "Exploration, from (1, 1)": {
        name: {"controller.exploration": name} | FROM_THE_CORNER for name in STRATEGIES
    },
}
DRAWN_STEPS = np.geomspace(100, 200_000, 80)


def trained(controller: str, settings: dict, seeds: int):
    return trainings(Launch("gridworld", controller=controller, settings=settings), seeds, trials=1)


def errors(controller: str, seeds: int) -> list[str]:
    anywhere = scores(trained(controller, {}, seeds))
    corner = scores(trained(controller, FROM_THE_CORNER, seeds))
    aim = at_most(anywhere.mean(), 0.02) if controller == DEFAULT else ""
    return [f"`{controller}`", spread(anywhere, 3), aim, f"{anywhere.max():.3f}", spread(corner, 3)]


def curve(result: Result) -> np.ndarray:
    steps, error, trials = (result.history[name] for name in ("steps", "error", "trials"))
    return np.interp(DRAWN_STEPS, steps.cumsum(), error / trials)


def draw(figure, seeds: int) -> None:
    figure.set_size_inches(11, 3.8)
    panels = figure.subplots(1, len(PANELS), sharey=True)
    for axes, (title, lines) in zip(panels, PANELS.items(), strict=True):
        for (name, settings), colour in zip(lines.items(), (AMBER, RED, BLUE, GREEN), strict=True):
            curves = [curve(result) for result in trained("q", settings, seeds)]
            axes.loglog(DRAWN_STEPS, np.mean(curves, axis=0), color=colour, label=name)
        axes.set(title=title, xlabel="steps")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.grid(color=FLOOR)
        axes.legend(loc="lower left")
    panels[0].set_ylabel("largest error |U - U*|")


def tables(quick: bool):
    seeds = 2 if quick else 20
    as_published = solve(GridSettings()).utilities.round(3).tolist() == TEXTBOOK
    yield target("Value iteration gives the textbook's 11 values, to three decimals", as_published)
    yield Table(
        ("controller", "from any cell", "target", "worst seed", "from (1, 1)"),
        [errors(controller, seeds) for controller in CONTROLLERS],
    )
    picture = chart(lambda figure: draw(figure, seeds))
    if not quick:
        (IMAGES / "gridworld.png").write_bytes(picture)
