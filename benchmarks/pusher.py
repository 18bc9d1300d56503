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


def transferred(file: str, settings: dict, places: list[dict], seed: int) -> list[float]:
    """Score one policy from the fast model in each place."""
    policy = train(Launch(file, settings=settings), seed=seed, trials=0, out=None).learned
    launches = [Launch(file, settings=settings, **place) for place in places]
    return [
        run(
            launch,
            policy=policy,
            seed=seed,
            trials=100 if launch.backend == "fast" else 15,
            out=None,
        ).score
        for launch in launches
    ]


def main() -> None:
    for controller, steps, settings in LEARNING:
        path_m, net_m = over_seeds(partial(learned, controller, steps, settings)).T
        what = f"{controller}, {steps} decisions {settings or ''}"
        report(what, f"{spread(path_m)}   net {spread(net_m)}")

    path_m, _ = over_seeds(partial(learned, "additive", 200, {}), 100).T
    report("additive, 200 decisions, 100 seeds", spread(path_m))

    places = [{"backend": "fast"}, {"backend": "bullet"}]
    fast, bullet = over_seeds(partial(transferred, "pusher", {}, places)).T
    report("pusher: fast, bullet", f"{spread(fast)}, {spread(bullet)}")
    report("  kept", f"{bullet.mean() / fast.mean():.0%}")

    for rule in ("bumper", "sonar"):
        settings = {"robot.bump": rule}
        measure = partial(transferred, "pusher-pioneer", settings, [*places, {"port": "emulator"}])
        scores = over_seeds(measure).T
        random = Launch("pusher-pioneer", port="emulator", controller="random", settings=settings)
        report(f"pusher-pioneer, {rule}: fast, bullet, emulator", ", ".join(map(spread, scores)))
        report("  emulator against bullet", f"{scores[2].mean() / scores[1].mean():.0%}")
        report("  random through the emulator", str(run(random, out=None).outcomes["score"]))


if __name__ == "__main__":
    main()
