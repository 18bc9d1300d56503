"""Trials to balance for 10,000 steps, and how long the frozen policy then lasts.

A seed that is unsolved after 1,000 trials counts as 1,000.
"""

from functools import partial

from common import over_seeds, report, spread

from trundle.launch import Launch, run, train

POLES_KG = (1.0, 0.1)
LEARNING = [
    ("cartpole", "boxes", 100),
    ("cartpole-classic", "boxes", 100),
    ("cartpole", "genetic", 100),
    ("cartpole-classic", "genetic", 100),
    ("cartpole", "lqr", 20),
    ("cartpole", "q", 20),
    ("cartpole", "sweeping", 10),
    ("cartpole", "one-backup", 10),
    ("cartpole", "certainty-equivalent", 10),
]


def learned(launch: Launch, seed: int) -> list[float]:
    result = train(launch, seed=seed, trials=20, out=None)
    return [result.solved_at_trial or 1000, result.trials, result.score]


def in_bullet(settings: dict, seed: int) -> float:
    policy = train(Launch("cartpole", settings=settings), seed=seed, trials=0, out=None).learned
    launch = Launch("cartpole", "bullet", settings=settings)
    return run(launch, policy=policy, seed=seed, trials=2, out=None).score


def main() -> None:
    for file, controller, seeds in LEARNING:
        for pole_kg in (*POLES_KG, 0.4) if controller == "lqr" else POLES_KG:
            launch = Launch(file, controller=controller, settings={"robot.pole_mass_kg": pole_kg})
            solved, trials, steps = over_seeds(partial(learned, launch), seeds).T
            report(
                f"{file}, {controller}, {pole_kg} kg, {seeds} seeds",
                f"solved {spread(solved, 1)}, total {spread(trials, 0)}, lasts {spread(steps, 0)}",
            )
    for pole_kg in POLES_KG:
        steps = over_seeds(partial(in_bullet, {"robot.pole_mass_kg": pole_kg}), 100)
        report(f"cartpole, boxes, {pole_kg} kg, run in bullet, 100 seeds", spread(steps, 0))


if __name__ == "__main__":
    main()
