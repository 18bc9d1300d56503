"""The devil stick.

Trials until the [simulated stick](devilstick.md) is first hit 1,000 times in a row, and the frozen
policy's hits in 100 trials, over 20 seeds. A seed that never gets there counts as 1,000 trials.
Schaal and Atkeson's real robot took 40 trials or more, on a harder task.
"""

from benchmarks.harness import Table, at_most, spread
from benchmarks.learning.runs import first_holds, scores, trainings, untrained_runs
from trundle.launch import Launch

DEFAULT = "`lwr`"
VARIANTS = {
    DEFAULT: {},
    "with half the noise": {"world.impulse_noise": 0.01, "world.offset_noise_m": 0.001},
    "with 0.2 s between hits": {"world.throw_s": 0.2},
    "with a stick of 200 g": {"robot.mass_kg": 0.2},
    "with one plane for all hits (`bandwidth = 100`)": {"controller.bandwidth": 100},
}


def tables(quick: bool):
    seeds, rows = 2 if quick else 20, []
    for name, settings in VARIANTS.items():
        results = trainings(Launch("devilstick", settings=settings), seeds)
        trials = first_holds(results)
        aim = at_most(trials.mean(), 20) if name == DEFAULT else ""
        rows.append((name, spread(trials, 1), aim, trials.max(), spread(scores(results), 0)))
    for controller in ("hand-coded", "random"):
        hits = scores(untrained_runs(Launch("devilstick", controller=controller), seeds))
        rows.append((f"`{controller}`", "", "", "", spread(hits, 1)))
    yield Table(("controller", "trials", "target", "slowest seed", "hits"), rows)
