"""MENACE.

The percentage of games that [MENACE](menace.md) does not lose, over 20 seeds: in its 20,000 games
of training, and then frozen, in 1,000 against each opponent. Michie's first match had 220 games.
"""

from benchmarks.harness import Table, at_least, spread
from benchmarks.learning.runs import Place, scores, transfers, untrained_runs
from trundle.launch import Launch

GAMES = (220, 2000, 20_000)
DEFAULT = "`perfect`"
TEACHERS = {
    DEFAULT: {},
    "`perfect`, with `resigns`": {"controller.resigns": True},
    "`random`": {"world.opponent": "random"},
    "`itself`": {"world.opponent": "itself"},
}
EXAMS = [Place(Launch("menace", settings={"world.opponent": n})) for n in ("perfect", "random")]


def not_lost(teacher: str, seeds: int) -> list[str]:
    launch = Launch("menace", settings=TEACHERS[teacher])
    trained, *exams = transfers(launch, EXAMS, seeds, trials=0)
    early = ([100 * one.history["not_lost"][:games].mean() for one in trained] for games in GAMES)
    perfect, random = (100 * scores(results) for results in exams)
    aim = at_least(perfect.mean(), 99, "against `perfect`") if teacher == DEFAULT else ""
    return [teacher, *(spread(percents, 1) for percents in (*early, perfect, random)), aim]


def tables(quick: bool):
    seeds = 2 if quick else 20
    at_random = 100 * scores(untrained_runs(Launch("menace", controller="random"), seeds))
    frozen = ("frozen, against `perfect`", "against `random`")
    yield Table(
        ("trained against", *(f"first {games:,}" for games in GAMES), *frozen, "target"),
        [not_lost(teacher, seeds) for teacher in TEACHERS],
        f"Random moves score {spread(at_random, 1)} against `perfect`.",
    )
