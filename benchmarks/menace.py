"""MENACE's share of games not lost, over 20 seeds. It draws docs/images/menace.png."""

from functools import partial
from pathlib import Path

from common import report, spread

from trundle.launch import Launch, run, train
from trundle.launch.config.config import configure
from trundle.launch.reports.charts import chart
from trundle.launch.reports.rollout import stage

SEEDS = range(20)
GAMES = (220, 2000, 20_000)  # Michie's first match had 220.
VARIANTS = {
    "the perfect opponent": {},
    "the perfect opponent, resigning": {"controller.resigns": True},
    "a random opponent": {"world.opponent": "random"},
    "itself": {"world.opponent": "itself"},
}


def percent(shares) -> str:
    return spread((100 * share for share in shares), 1)


def main() -> None:
    for name, settings in VARIANTS.items():
        launch = Launch("menace", settings=settings)
        results = [train(launch, seed=seed, out=None) for seed in SEEDS]
        print(f"Trained against {name}")
        for games in GAMES:
            shares = (result.history["not_lost"][:games].mean() for result in results)
            report(f"  % not lost of the first {games:,} games", percent(shares))
        scores = [result.score for result in results]
        report("  then frozen", f"{percent(scores)}   at worst {100 * min(scores):.1f}")
        for opponent in ("perfect", "random"):
            against = Launch("menace", settings={"world.opponent": opponent})
            frozen = [run(against, policy=r.learned, seed=r.seed, out=None) for r in results]
            won = spread((result.outcomes["won"].mean for result in frozen), 1)
            report(
                f"  frozen, against {opponent}", f"{percent(r.score for r in frozen)}   won {won}"
            )
    random = Launch("menace", controller="random")
    scores = (run(random, seed=seed, out=None).score for seed in SEEDS)
    report("random moves against the perfect opponent", percent(scores))

    config = configure(Launch("menace", settings={"train.trials": GAMES[0]}))
    agent = stage(config, 0, train(config.launch, trials=0, out=None).learned).agent
    picture = chart(partial(config.rig.pictures(config.rig).draw_learned, agent=agent))
    (Path(__file__).parent.parent / "docs/images/menace.png").write_bytes(picture)


if __name__ == "__main__":
    main()
