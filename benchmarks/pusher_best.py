"""`actor-critic` against `hand-coded`. Name `best` or `bodies` to run only that part."""

import sys
import time

from common import report

from trundle.launch import Launch, run, train

FLAWS = {
    "world.sonar_noise_m": 0.005,
    "world.sonar_dropout_share": 0.02,
    "world.wheel_slip": 0.03,
}
BODY_STEPS = 3_000_000


def score(what: str, launch: Launch, trials: int, policy: object = None) -> None:
    """Every controller meets the same layouts."""
    path, net = run(launch, policy=policy, trials=trials, out=None).outcomes.values()
    report(what, f"{path}, {net}")


def everywhere(what: str, controller: str, policy: object = None) -> None:
    score(f"{what}: fast", Launch("pusher-best", controller=controller), 1000, policy)
    flawed = Launch("pusher-best", controller=controller, settings=FLAWS)
    score(f"{what}: fast, with flaws", flawed, 1000, policy)
    score(f"{what}: bullet", Launch("pusher-best", "bullet", controller=controller), 200, policy)


def best() -> None:
    for seed in range(3):
        started_s = time.process_time()
        policy = train("pusher-best", seed=seed, trials=0, out=None).learned
        report(
            f"seed {seed}: training, with any compiling", f"{time.process_time() - started_s:.0f} s"
        )
        everywhere(f"seed {seed}", "actor-critic", policy)
    everywhere("hand-coded", "hand-coded")


def bodies() -> None:
    for file in ("pusher-pioneer", "pusher-create2", "pusher-kit"):
        settings = {"controller.cooling_steps": BODY_STEPS}
        launch = Launch(file, controller="actor-critic", settings=settings)
        policy = train(launch, steps=BODY_STEPS, trials=0, out=None).learned
        score(f"{file}: actor-critic", launch, 1000, policy)
        score(f"{file}: hand-coded", Launch(file, controller="hand-coded"), 1000)


if __name__ == "__main__":
    for part in (best, bodies):
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part()
