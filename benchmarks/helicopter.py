"""The helicopter: return, distance and crashes of frozen policies, over flights of 6,000 steps."""

import time

from common import report, spread

from trundle.launch import Launch, Result, run, train

SEEDS, FLIGHTS = range(20), 10
WIND = {"world.wind_m_per_s": 3}
WORLDS = {
    "hover": {},
    "hover, wind 3 m/s": WIND,
    "inverted": {"world.pattern": "inverted"},
    "circle": {"world.pattern": "circle"},
    "circle, wind 3 m/s": {"world.pattern": "circle"} | WIND,
}
SURPRISES = [(3, 0), (3, 90), (3, 180), (3, 270), (5, 90)]  # Speed, and where from.


def flown(results: list[Result]) -> str:
    scores = [result.score for result in results]
    error_m = spread((result.outcomes["error_m"].mean for result in results), 3)
    crashes = sum(result.outcomes["crashed"].mean * FLIGHTS for result in results)
    return f"{spread(scores, 1)} (worst seed {min(scores):.0f}), {error_m} m, {crashes:.0f} crashes"


def scored(launch: Launch, policies: list | None = None) -> str:
    return flown(
        [
            run(launch, policy=policies and policies[seed], seed=seed, trials=FLIGHTS, out=None)
            for seed in SEEDS
        ]
    )


def main() -> None:
    train("helicopter", steps=20, trials=0, out=None)  # Compiles, and imports scipy.
    policies = {}
    for name, settings in WORLDS.items():
        launch, start_s = Launch("helicopter", settings=settings), time.process_time()
        results = [train(launch, seed=seed, trials=0, out=None) for seed in SEEDS]
        each_s = (time.process_time() - start_s) / len(SEEDS)
        policies[name] = [result.learned for result in results]
        solved = [result.solved_at_trial for result in results]
        report(f"{name}: pegasus", scored(launch, policies[name]))
        report("  first flight with no crash", f"{spread(solved, 1)}, at most {max(solved)}")
        report("  CPU seconds to train", f"{each_s:.2f}")
        report(
            "  hand-coded", scored(Launch("helicopter", controller="hand-coded", settings=settings))
        )
    for speed, from_deg in SURPRISES:
        wind = {"world.wind_m_per_s": speed, "world.wind_from_deg": from_deg}
        figure = scored(Launch("helicopter", settings=wind), policies["hover"])
        report(f"trained in calm air, flown in {speed} m/s from {from_deg} degrees", figure)
    report("hover: random", scored(Launch("helicopter", controller="random")))


if __name__ == "__main__":
    main()
