"""Stopping, and keeping time.

`trundle train` drives emulated robots on a pty, in real time. Each mishap comes three times, at a
random moment of a move, and the worst is given. Motors that stay on count as infinite, and a lost
policy fails the section. Meanwhile other robots train undisturbed, to count the guardian's false
stops.
"""

import json
import math
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from loky import ProcessPoolExecutor

from benchmarks.harness import Table, at_most, target
from benchmarks.harness.timing import TRUNDLE, scratch
from trundle.drivers.arduino.cartpole import HELD_S, ArduinoCart
from trundle.launch import Launch, Operator, load_policy, train
from trundle.launch.config.config import configure
from trundle.launch.testing.bench import Served, serve

ROBOTS = {"Pioneer": "pusher-pioneer", "Create 2": "pusher-create2"}
SETTLE_S = 1.5  # Long enough to brake and to count as a freeze, and inside the Pioneer's watchdog.
UNDISTURBED, UNDISTURBED_S = 3, 200  # Robots of each kind, and the time for which each runs.


class Run(NamedTuple):
    process: subprocess.Popen
    robot: Served
    stops_s: list[float]  # When the robot received the bytes of a stop, from anyone.
    folder: Path

    def moving(self) -> bool:
        return self.robot.truth.odometry().moving


@contextmanager
def training(name: str, seed: int, *options: str) -> Iterator[Run]:
    launch = Launch(name, port="emulator", settings={"world.delay_s": 0})  # The pty has its own.
    _, driver, _ = configure(launch).serial
    with ExitStack() as cleanup:
        robot, folder = serve(launch, seed, cleanup), cleanup.enter_context(scratch())
        stops_s, receive = [], robot.emulator.receive

        def tapped(data: bytes) -> None:
            if driver.stop_bytes in data:
                stops_s.append(time.monotonic())
            receive(data)

        robot.emulator.receive = tapped
        command = [TRUNDLE, "train", name, "--port", robot.path, "--seed", str(seed), *options]
        command += ["--yes", "--json", "--no-report", "--out", folder]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        cleanup.enter_context(process)
        cleanup.callback(process.kill)
        yield Run(process, robot, stops_s, folder)


def await_motion(run: Run, seed: int) -> None:
    """Return at a random moment at which the robot is being driven, not braked."""
    rng = np.random.default_rng(seed)
    while run.process.poll() is None:
        time.sleep(rng.uniform(0, 0.5))
        if run.moving() and time.monotonic() - max(run.stops_s, default=0) > 0.15:
            return
    raise RuntimeError(f"the run ended early, with status {run.process.returncode}")


def seconds_to_motors_off(run: Run, mishap: str) -> float:
    emulator, happened_s = run.robot.emulator, time.monotonic()
    if mishap == "silence":
        emulator.faults.mute = True
    else:
        run.process.send_signal(signal.Signals[mishap])
    run.process.wait()
    load_policy(next(run.folder.iterdir()))  # Raises unless it was saved.
    return math.inf if emulator.motors_enabled else emulator.motors_switched_s - happened_s


def seconds_to_stop_command(run: Run, mishap: str) -> float:
    happened_s = time.monotonic()
    run.process.send_signal(signal.Signals[mishap])
    time.sleep(SETTLE_S)
    stopped_s = min((at_s for at_s in run.stops_s if at_s > happened_s), default=math.inf)
    safe = not run.moving()
    if mishap == "SIGSTOP":
        run.process.send_signal(signal.SIGCONT)
        safe &= run.process.wait(timeout=30) == 3 and not run.robot.emulator.motors_enabled
    return stopped_s - happened_s if safe else math.inf


class Mishap(NamedTuple):
    name: str
    outcome: str
    seconds: Callable[[Run, str], float]
    most_ms: float

    def row(self, tries: int) -> list[str]:
        worst_ms = [max(self.ms(name, seed) for seed in range(tries)) for name in ROBOTS.values()]
        figures = (f"{each:.0f}" for each in worst_ms)
        return [self.name, self.outcome, *figures, at_most(max(worst_ms), self.most_ms)]

    def ms(self, launch: str, seed: int) -> float:
        with training(launch, seed) as run:
            await_motion(run, seed)
            return 1000 * self.seconds(run, self.name)


MISHAPS = [
    Mishap("SIGINT", "motors off", seconds_to_motors_off, 300),
    Mishap("SIGTERM", "motors off", seconds_to_motors_off, 300),
    Mishap("SIGHUP", "motors off", seconds_to_motors_off, 300),
    Mishap("silence", "motors off", seconds_to_motors_off, 800),
    Mishap("SIGKILL", "the guardian's stop", seconds_to_stop_command, 100),
    Mishap("SIGSTOP", "the guardian's stop", seconds_to_stop_command, 100),
]


def false_stops(launch: str, seed: int, seconds: float) -> int:
    time.sleep(3 * seed)  # So that they do not all start Python at once.
    limit = f"limits.run_time_s={seconds}"
    with training(launch, seed, "--steps", "1000000", "--set", limit) as run:
        printed, said = run.process.communicate()
    if run.process.returncode:
        raise RuntimeError(f"{launch} was cut short:\n{said.decode()}")
    return json.loads(printed)["runs"][0]["health"]["guardian_stops"]


def undisturbed(runs: dict[str, list[Future[int]]], seconds: float) -> Table:
    rows = []
    for robot, each in runs.items():
        stops = sum(run.result() for run in each)
        rows.append([robot, f"{len(each)} of {seconds} s", stops, target("none", not stops)])
    return Table(["robot", "undisturbed runs", "false stops", "target"], rows)


def cart_pole_pace(steps: int) -> str:
    """Time a real run from push to push. Its work is the CPU time of the control thread."""
    stamps_s, push = [], ArduinoCart.push

    def timed_push(cart: ArduinoCart, force_n: float) -> None:
        stamps_s.append((time.monotonic(), time.thread_time()))
        push(cart, force_n)

    with ExitStack() as cleanup, patch.object(ArduinoCart, "push", timed_push):
        served = serve(Launch("cartpole-arduino", port="emulator"), 0, cleanup)
        launch = Launch("cartpole-arduino", port=served.path)
        train(launch, steps=steps, trials=0, out=None, operator=Operator(yes=True))
    steps_s = np.diff(stamps_s, axis=0)
    periods_s, work_s = steps_s[steps_s[:, 0] < HELD_S].T  # A longer gap lies between two trials.
    median_ms, most_ms = 1000 * np.quantile(work_s, [0.5, 0.99])
    return (
        f"Over {steps:,} steps, the Arduino cart-pole holds {1 / periods_s.mean():.1f} Hz. A step "
        f"takes {median_ms:.2f} ms of CPU time, and {most_ms:.2f} ms at the 99th percentile "
        f"({at_most(most_ms, 1, 'ms')})."
    )


def tables(quick: bool) -> Iterator[Table | str]:
    tries, robots, seconds = (1, 1, 5) if quick else (3, UNDISTURBED, UNDISTURBED_S)
    for launch in ROBOTS.values():
        train(Launch(launch, port="emulator"), steps=2, trials=0, out=None)  # Compiles.
    with ProcessPoolExecutor(robots * len(ROBOTS)) as pool:
        runs = {
            robot: [pool.submit(false_stops, launch, seed, seconds) for seed in range(robots)]
            for robot, launch in ROBOTS.items()
        }
        columns = ["from", "to", *(f"{robot}, ms" for robot in ROBOTS), "target"]
        yield Table(columns, [mishap.row(tries) for mishap in MISHAPS])
        yield undisturbed(runs, seconds)
    yield cart_pole_pace(200 if quick else 1000)
