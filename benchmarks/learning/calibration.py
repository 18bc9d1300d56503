"""Calibration.

For each launch file, six emulated robots get true values that are drawn at random and hidden from
[`calibrate`](calibration.md). They run behind the real drivers, on PyBullet physics. Errors are the
worst among the six. The margins' floor of 4% was set after these seeds had been seen, so the count
of truths within a margin may flatter them.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from benchmarks.harness import Table, at_least, on_every_core, over_seeds, spread, target
from benchmarks.learning.runs import Quiet, run, share, train
from trundle.launch import Launch, calibrate
from trundle.launch.commands.calibration.result import Estimate
from trundle.launch.config.config import configure
from trundle.robot import InputError
from trundle.robot.ranges import middle, ranges_in

DELAY = "world.delay_s"
SONARS = {
    "world.sonar_noise_m": (0.008, 0.02),
    "world.sonar_dropout_share": (0.02, 0.08),
    "world.sonar_blind_m": (0.15, 0.3),
    "world.sonar_glancing_deg": (30, 45),
}
WHEELS = {"world.wheel_slip": (0.1, 0.25), DELAY: (0.04, 0.08)}
HIDDEN = {
    "cartpole-arduino": {
        "robot.pole_half_length_m": (0.2, 0.45),
        "robot.pole_mass_kg": (0.06, 0.15),
        "world.motor_gain": (0.7, 1.3),
        DELAY: (0.045, 0.075),
        "world.cart_friction_n": (0.2, 0.5),
        "world.pivot_friction_n_m_s": (0.0005, 0.002),
        "serial.free_speed_m_per_s": (1.3, 2.0),
    },
    "stumpy-arduino": {
        "robot.shoulder_z_m": (0.05, 0.075),
        "robot.forearm_m": (0.07, 0.085),
        "world.motor_gain": (0.75, 1.1),
        "world.dead_band_deg": (1, 3),
        "world.wheel_slip": (0.1, 0.25),
        DELAY: (0.04, 0.08),
    },
    "pusher-arduino": WHEELS | SONARS,
    "pusher-pioneer": WHEELS | SONARS | {DELAY: (0.15, 0.25)},
    "pusher-kit": SONARS | {"world.motor_gain": (0.7, 1.3), DELAY: (0.04, 0.08)},
    "pusher-create2": WHEELS | {"world.wall_reflectance": (0.5, 1.5)},
}
PERIODS_S = dict.fromkeys(HIDDEN, 0.02) | {"pusher-pioneer": 0.1, "pusher-create2": 0.03}


class Learner(NamedTuple):
    file: str
    controller: str
    policies: int  # For each robot and launch file.
    trials: int  # For each policy, on the emulator.
    training: dict
    scoring: dict
    digits: int = 2


MILLION = {"train.steps": 1_000_000, "controller.cooling_steps": 1_000_000}
LEARNERS = (
    Learner("cartpole-arduino", "lqr", 2, 1, {}, {"train.trial_steps": 3000}, digits=0),
    Learner("stumpy-arduino", "certainty-equivalent", 4, 1, {}, {}),
    Learner("pusher-arduino", "additive", 6, 1, {}, {}),
    Learner("pusher-arduino", "actor-critic", 1, 5, MILLION, {}),
)


class Robot(NamedTuple):
    """An emulated robot, and what calibration made of it."""

    seed: int
    truth: dict[str, float]
    estimates: dict[str, Estimate]
    launch_file: Path


def on_emulator(file: str | Path, truth: dict[str, float], settings: dict) -> Launch:
    hidden = {f"serial.emulator.{key.replace('serial.', 'built.')}": truth[key] for key in truth}
    return Launch(file, port="emulator", settings=hidden | settings)


def true_settings(file: str, truth: dict[str, float]) -> dict[str, float]:
    """Return the emulated robot as settings. What is not hidden is at its range's middle."""
    rig = configure(Launch(file)).rig
    middles = {
        f"{section}.{key}": middle(ends)
        for section, settings in (("robot", rig.body), ("world", rig.world))
        for key, ends in ranges_in(settings).items()
    }
    return middles | truth


def calibrated(file: str, count: int, folder: Path) -> list[Robot]:
    """Return the robots for which a launch file was written."""

    def one_robot(seed: int) -> Robot | None:
        rng = np.random.default_rng(seed)
        truth = {key: rng.uniform(*ends) for key, ends in HIDDEN[file].items()}
        launch, to = on_emulator(file, truth, {}), folder / f"{file}-{seed}.toml"
        try:
            found = calibrate(launch, seed=seed, out=folder, to=to, operator=Quiet())
        except InputError:  # The routine's log was refused.
            return None
        return None if found.failure else Robot(seed, truth, found.estimates, to)

    return [robot for robot in over_seeds(one_robot, count) if robot]


def accuracy(file: str, robots: list[Robot], count: int) -> list[object]:
    fits = [(key, one.estimates[key], true) for one in robots for key, true in one.truth.items()]
    fits = [(key, estimate, true) for key, estimate, true in fits if estimate.value is not None]

    def worst(verdict: str) -> tuple[float, str]:
        errors = [
            (abs(estimate.value / true - 1), key)
            for key, estimate, true in fits
            if estimate.verdict == verdict and key != DELAY
        ]
        if not errors:
            return 0.0, "none"
        error, key = max(errors)
        return error, f"{error:.1%}, in `{key.partition('.')[2]}`"

    (error, determined), (_, rough) = worst("determined"), worst("rough")
    delay_s = max(abs(estimate.value - true) for key, estimate, true in fits if key == DELAY)
    covered = sum(abs(estimate.value - true) <= estimate.margin for _, estimate, true in fits)
    met = error <= 0.1 and delay_s <= PERIODS_S[file]
    return [
        f"`{file}`",
        f"{len(robots)} of {count}",
        determined,
        f"{1000 * delay_s:.0f} ms",
        target(f"≤ 10%, ≤ {1000 * PERIODS_S[file]:.0f} ms", met),
        rough,
        f"{covered} of {len(fits)}",
    ]


def score(learner: Learner, robot: Robot, file: str | Path, settings: dict) -> np.ndarray:
    """Train from a launch file in `fast`. Score on the robot, and on its true values in `fast`."""
    launch = Launch(file, controller=learner.controller, settings=settings | learner.training)
    emulator = on_emulator(file, robot.truth, settings | learner.scoring)
    twin = Launch(learner.file, settings=true_settings(learner.file, robot.truth) | learner.scoring)
    found = []
    for seed in range(robot.seed * learner.policies, (robot.seed + 1) * learner.policies):
        policy = train(launch, seed=seed, trials=0).learned
        try:
            emulated = run(emulator, policy=policy, seed=seed, trials=learner.trials).score
        except InputError:  # The check of the link's delay refused to arm.
            emulated = 0.0
        found.append((emulated, run(twin, policy=policy, seed=seed).score))
    return np.mean(found, axis=0)


def worth(learner: Learner, robots: list[Robot]) -> list[object]:
    def from_each_file(robot: Robot) -> list[np.ndarray]:
        return [
            score(learner, robot, learner.file, {}),
            score(learner, robot, robot.launch_file, {}),
            score(learner, robot, learner.file, true_settings(learner.file, robot.truth)),
        ]

    on_robots, on_twins = np.transpose(on_every_core(from_each_file, robots))
    _, fitted, true = on_robots
    kept = share(fitted, true)
    return [
        f"`{learner.file}`, `{learner.controller}`",
        *(spread(column, learner.digits) for column in on_robots),
        kept,
        at_least(kept.percent, 90, "%"),
        share(*on_twins[1:]),
    ]


def tables(quick: bool):
    count = 2 if quick else 6
    learners = [each._replace(policies=1, trials=1) for each in LEARNERS] if quick else LEARNERS
    with TemporaryDirectory() as folder:
        robots = {file: calibrated(file, count, Path(folder)) for file in HIDDEN}
        errors = ("determined values", "delay", "target", "rough values", "truth within margin")
        yield Table(
            ("launch", "files written", *errors),
            [accuracy(file, robots[file], count) for file in HIDDEN],
        )
        files = ("as shipped", "calibrated", "true values")
        yield Table(
            ("launch, controller", *files, "share", "target", "share in `fast`"),
            [worth(learner, robots[learner.file]) for learner in learners],
            "Policies trained in `fast` from three launch files, then run on those robots. Scores "
            "are the cart-pole's steps of 3,000, or metres per 100 decisions, and 0 for a policy "
            "that is refused at arming. The share is the calibrated file's of the true one's. It "
            "is given again for 100 trials a policy in `fast`, with the true values.",
        )
