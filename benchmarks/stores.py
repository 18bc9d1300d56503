"""Compares the five stores with the plain table, and draws docs/images/stores.png.

The stores learn from mirror images, and on the pusher from replays too. So that the gain from
generalising can be told from the gain from those, a table is also given the same aids.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import spread
from matplotlib.figure import Figure

from trundle.controllers.cartpole import catalogue as cartpole
from trundle.controllers.learning.q import QSettings, plain_q
from trundle.controllers.learning.reuse import Images, Mirror
from trundle.controllers.learning.stores.additive import additive
from trundle.controllers.learning.stores.settings import StoreSettings
from trundle.controllers.pusher import catalogue as pusher
from trundle.controllers.pusher.bits import on_bits
from trundle.controllers.pusher.catalogue import STORES
from trundle.controllers.pusher.states import STATES
from trundle.controllers.pusher.thrift import LAST_MOVES
from trundle.launch import Launch, run, train
from trundle.launch.pictures.palette import BLUE, GREY, INK
from trundle.robot.kernel import part

SEEDS = 20
AIDED = "q with the same aids"
ROWS = [*STORES, "q", AIDED, "random"]
COLUMNS = {  # The launch, the steps of training if not its own, and the trials that are scored.
    "pusher, 2,000 steps": ("pusher", None, 100),
    "cartpole, 20,000 steps": ("cartpole", 20_000, 10),
    "cartpole, 100,000 steps": ("cartpole", 100_000, 10),
    "cartpole, to its own end": ("cartpole", None, 10),
}
UNITS = {"pusher": "m of box path per 100 decisions", "cartpole": "steps survived"}
PICTURE = Path(__file__).parents[1] / "docs" / "images" / "stores.png"


@part
class OwnRow(NamedTuple):
    def find(self, state, rows):
        rows[0] = state


class AidedSettings(StoreSettings, QSettings):
    def store(self, space, actions, rng):
        """Return a sum of one term, which is a table that can be pruned."""
        return additive(self.table(space.copies * LAST_MOVES * STATES, actions), OwnRow(), 1)


def mirrored_q(problem, rng, settings):
    plain = plain_q(problem, rng, settings)
    return plain._replace(learner=Mirror(plain.learner, Images(*problem.symmetry)))


def scores(controller: str, file: str, steps: int | None, trials: int) -> list[float]:
    launch = Launch(file, controller=controller)
    learn = {} if controller == "random" else {"steps": steps}
    command = train if learn else run
    return [
        command(launch, seed=seed, trials=trials, out=None, **learn).score for seed in range(SEEDS)
    ]


def draw(table: dict[str, dict[str, list[float]]]) -> None:
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    panels = figure.subplots(1, len(table), sharey=True)
    colours = [BLUE if row in STORES else GREY for row in ROWS]
    offsets = np.linspace(-0.25, 0.25, SEEDS)
    for axes, (title, column) in zip(panels, table.items(), strict=True):
        axes.barh(ROWS, [np.mean(column[row]) for row in ROWS], color=colours, alpha=0.6)
        for place, row in enumerate(ROWS):
            axes.scatter(column[row], place + offsets, 4, INK, linewidths=0)
        axes.set_title(title, size=10)
        axes.set_xlabel(UNITS[COLUMNS[title][0]])
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].invert_yaxis()
    figure.savefig(PICTURE, dpi=100)


def main() -> None:
    cartpole.CONTROLLERS[AIDED] = cartpole.CONTROLLERS["q"]._replace(build=mirrored_q)
    pusher.CONTROLLERS[AIDED] = on_bits(AidedSettings)
    table = {title: {} for title in COLUMNS}
    print("| controller |", " | ".join(COLUMNS), "|\n" + "|---" * (len(COLUMNS) + 1) + "|")
    for row in ROWS:
        cells = []
        for title, (file, steps, trials) in COLUMNS.items():
            table[title][row] = scores(row, file, steps, trials)
            cells.append(spread(table[title][row], 2 if file == "pusher" else 0))
        print(f"| {row} |", " | ".join(cells), "|", flush=True)
    draw(table)


if __name__ == "__main__":
    main()
