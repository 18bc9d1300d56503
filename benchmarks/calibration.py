"""Calibration against emulators whose true parameters are drawn at random, and hidden from the fit.

python benchmarks/calibration.py [ROBOTS [LAUNCH ...]]
"""

import sys
from collections import defaultdict
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import report, spread

from trundle.launch import Launch, Operator, calibrate, run, train
from trundle.launch.config.config import configure
from trundle.robot import InputError
from trundle.robot.ranges import middle, ranges_in

SONARS = {
    "world.sonar_noise_m": (0.008, 0.02),
    "world.sonar_dropout_share": (0.02, 0.08),
    "world.sonar_blind_m": (0.15, 0.3),
    "world.sonar_glancing_deg": (30, 45),
}
WHEELS = {"world.wheel_slip": (0.1, 0.25), "world.delay_s": (0.04, 0.08)}
HIDDEN = {
    "cartpole-arduino": {
        "robot.pole_half_length_m": (0.2, 0.45),
        "robot.pole_mass_kg": (0.06, 0.15),
        "world.motor_gain": (0.7, 1.3),
        "world.delay_s": (0.045, 0.075),
        "world.cart_friction_n": (0.2, 0.5),
        "world.pivot_friction_n_m_s": (0.0005, 0.002),
        "built.free_speed_m_per_s": (1.3, 2.0),
    },
    "stumpy-arduino": {
        "robot.shoulder_z_m": (0.05, 0.075),
        "robot.forearm_m": (0.07, 0.085),
        "world.motor_gain": (0.75, 1.1),
        "world.dead_band_deg": (1, 3),
        "world.wheel_slip": (0.1, 0.25),
        "world.delay_s": (0.04, 0.08),
    },
    "pusher-arduino": WHEELS | SONARS,
    "pusher-pioneer": WHEELS | SONARS | {"world.delay_s": (0.15, 0.25)},
    "pusher-kit": SONARS | {"world.motor_gain": (0.7, 1.3), "world.delay_s": (0.04, 0.08)},
    "pusher-create2": WHEELS | {"world.wall_reflectance": (0.5, 1.5)},
}
# For each hidden robot and launch file: the policies trained, how many of them run on the emulator,
# their trials there, and settings for scoring.
SCORING = {
    "cartpole-arduino": (1, 1, 2, {"train.trial_steps": 3000}),
    "stumpy-arduino": (3, 3, 1, {}),
    "pusher-arduino": (1, 1, 10, {}),
}
# The pusher's default learner does poorly with a blind zone, however it was trained.
STEPS = 1_000_000
ACTOR_CRITIC = {"name": "actor-critic", "cooling_steps": STEPS}
TRAINING = {"pusher-arduino": {"controller": ACTOR_CRITIC, "train.steps": STEPS}}


class Quiet(Operator):
    def say(self, message: str) -> None:
        pass


def hidden(truth: dict[str, float]) -> dict[str, float]:
    return {f"serial.emulator.{key}": value for key, value in truth.items()}


def in_launch_file(key: str) -> str:
    return key.replace("built.", "serial.")


def true_settings(name: str, truth: dict[str, float]) -> dict[str, float]:
    """Return the emulated robot as settings. What is not hidden is at its range's middle."""
    rig = configure(Launch(name)).rig
    middles = {
        f"{section}.{key}": middle(ends)
        for section, settings in (("robot", rig.body), ("world", rig.world))
        for key, ends in ranges_in(settings).items()
    }
    return middles | {in_launch_file(key): value for key, value in truth.items()}


def score(name: str, file: str | Path, settings: dict, truth: dict, seed: int) -> np.ndarray:
    """Train in `fast`. Score on the emulator, and in `fast` with the truth, which is less noisy.

    A policy that is refused at arming scores 0 on the emulator.
    """
    policies, on_emulator, trials, limits = SCORING[name]
    robot = Launch(file, port="emulator", settings=settings | hidden(truth) | limits)
    twin = Launch(name, settings=true_settings(name, truth) | limits)
    emulated, in_fast = [], []
    for each in range(on_emulator * seed, on_emulator * seed + policies):
        options = {"seed": each, "out": None, "operator": Quiet()}
        launch = Launch(file, settings=settings | TRAINING.get(name, {}))
        policy = train(launch, trials=0, **options).learned
        in_fast.append(run(twin, policy=policy, trials=20, **options).score)
        try:
            if len(emulated) < on_emulator:
                emulated.append(run(robot, policy=policy, trials=trials, **options).score)
        except InputError as refusal:
            print(f"  {refusal}", file=sys.stderr)
            emulated.append(0.0)
    return np.array([np.mean(emulated), np.mean(in_fast)])


def measure(name: str, robots: int, folder: Path, pool: Executor) -> None:
    fits, scores, written = defaultdict(list), defaultdict(list), 0
    for seed in range(robots):
        rng = np.random.default_rng(seed)
        truth = {key: rng.uniform(*ends) for key, ends in HIDDEN[name].items()}
        try:
            robot = Launch(name, port="emulator", settings=hidden(truth))
            found = calibrate(robot, seed=seed, out=folder, to=folder / f"{name}-{seed}.toml")
        except InputError as refusal:
            print(f"  {refusal}", file=sys.stderr)
            continue
        if found.failure:
            print(f"  {found.failure}", file=sys.stderr)
            continue
        written += 1
        for key, value in truth.items():
            fits[in_launch_file(key)].append((found.estimates[in_launch_file(key)], value))
        if name in SCORING:
            for label, file, settings in (
                ("calibrated", found.launch_file, {}),
                ("true", name, true_settings(name, truth)),
                ("shipped", name, {}),
            ):
                scores[label].append(pool.submit(score, name, file, settings, truth, seed))
    report(f"{name}: launch files written", f"{written} of {robots}")
    for key, pairs in fits.items():
        report(f"  {key}", accuracy(key, pairs))
    scores = {label: [row.result() for row in rows] for label, rows in scores.items()}
    for column, where in enumerate(("on the emulator", "in fast")):
        for label, rows in scores.items():
            values = np.array(rows)[:, column]
            share = values.mean() / np.mean(scores["true"], axis=0)[column]
            report(f"  score {where}, trained as {label}", f"{spread(values)}, {share:.0%}")


def accuracy(key: str, pairs: list) -> str:
    parts = []
    for verdict in ("determined", "rough"):
        if errors := [(e.value - true, true) for e, true in pairs if e.verdict == verdict]:
            worst = max(abs(error / true) for error, true in errors)
            worst_ms = 1000 * max(abs(error) for error, _ in errors)
            size = f"{worst_ms:.0f} ms" if key == "world.delay_s" else f"{worst:.1%}"
            parts.append(f"{len(errors)} {verdict}, worst error {size}")
    covered = [abs(e.value - true) <= e.margin for e, true in pairs if e.margin]
    return "; ".join([*parts, f"{sum(covered)} of {len(covered)} within the margin"])


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        for launch in sys.argv[2:] or HIDDEN:
            measure(launch, int(sys.argv[1]) if sys.argv[1:] else 5, Path(scratch), pool)
