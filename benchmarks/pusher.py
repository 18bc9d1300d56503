"""The box-pusher's scores: metres of box path per 100 decisions, frozen, on fresh layouts."""

from functools import partial

from common import over_seeds, report, spread

from trundle.launch import Launch, run, train

LITERAL = {"task.rewards": "literal"}
LEARNING = [
    ("random", 1, {}),
    ("hand-coded", 1, {}),
    ("monolithic", 2000, {}),
    ("q", 2000, {}),
    ("boxes", 2000, {}),
    ("hamming", 2000, {}),
    ("additive", 200, {}),
    ("additive", 2000, {}),
    ("additive", 2000, {"controller.task_weight": 0}),
    ("hamming", 2000, LITERAL),
    ("additive", 2000, LITERAL),
]


def learned(controller: str, steps: int, settings: dict, seed: int) -> list[float]:
    launch = Launch("pusher", controller=controller, settings=settings)
    outcomes = train(launch, steps=steps, seed=seed, out=None).outcomes
    return [outcomes["score"].mean, outcomes["net_m"].mean]


def transferred(seed: int) -> list[float]:
    trained = train("pusher", seed=seed, out=None)
    bullet = Launch("pusher", "bullet")
    return [
        trained.score,
        run(bullet, policy=trained.learned, seed=seed, trials=15, out=None).score,
    ]


def main() -> None:
    for controller, steps, settings in LEARNING:
        path_m, net_m = over_seeds(partial(learned, controller, steps, settings)).T
        what = f"{controller}, {steps} decisions {settings or ''}"
        report(what, f"{spread(path_m)}   net {spread(net_m)}")

    path_m, _ = over_seeds(partial(learned, "additive", 200, {}), 100).T
    report("additive, 200 decisions, 100 seeds", spread(path_m))

    fast, bullet = over_seeds(transferred).T
    report("pusher: fast, bullet", f"{spread(fast)}, {spread(bullet)}")
    report("  kept", f"{bullet.mean() / fast.mean():.0%}")


if __name__ == "__main__":
    main()
