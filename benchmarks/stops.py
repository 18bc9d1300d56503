"""How soon emulated robots on a pty are stopped, and whether needlessly, in real time.

python benchmarks/stops.py [--tries 5] [--minutes 10] [LAUNCH ...]
"""

import argparse
import json
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from common import TRUNDLE, report

from trundle.drivers.emulation import serve_on_pty
from trundle.launch import Launch, load_policy
from trundle.launch.config.config import configure

LAUNCHES = ("pusher-pioneer", "pusher-create2")
SETTLE_S = 1.5  # Long enough to brake and to count as a freeze, and inside the Pioneer's watchdog.


class Run(NamedTuple):
    process: subprocess.Popen
    emulator: Any
    device: Any
    stops_s: list[float]  # When the robot received the bytes of a stop, from anyone.
    out: Path


@contextmanager
def training(launch: str, rng: np.random.Generator, *options: str) -> Iterator[Run]:
    config = configure(Launch(launch, settings={"world.delay_s": 0}))  # The pty has its own.
    _, driver, settings = config.serial
    device = config.rig.stand_in(rng, driver.emulator_period_s)
    emulator = driver.emulate(device, config.rig.body, settings, rng)
    stops_s, receive = [], emulator.receive

    def tapped(data: bytes) -> None:
        if driver.stop_bytes in data:
            stops_s.append(time.monotonic())
        receive(data)

    emulator.receive = tapped
    with serve_on_pty(emulator) as port, tempfile.TemporaryDirectory() as out:
        command = [*TRUNDLE, "train", launch, "--port", port, "--yes", "--json", "--out", out]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([*command, *options], **pipes) as process:
            try:
                yield Run(process, emulator, device, stops_s, Path(out))
            finally:
                process.kill()


def await_motion(run: Run, rng: np.random.Generator) -> None:
    """Return at a random moment at which the robot is being driven, not braked."""
    while run.process.poll() is None:
        time.sleep(rng.uniform(0, 1))
        if run.device.odometry().moving and time.monotonic() - max(run.stops_s, default=0) > 0.15:
            return
    raise SystemExit(f"the run ended early, with status {run.process.returncode}")


def seconds_to_disable(launch: str, mishap: str, rng: np.random.Generator) -> float:
    with training(launch, rng) as run:
        await_motion(run, rng)
        happened_s = time.monotonic()
        if mishap == "silence":
            run.emulator.faults.mute = True
        else:
            run.process.send_signal(signal.Signals[mishap])
        run.process.wait()
        load_policy(next(run.out.iterdir()))  # Raises unless it was saved.
    return np.inf if run.emulator.motors_enabled else run.emulator.motors_switched_s - happened_s


def seconds_to_stop_command(launch: str, mishap: str, rng: np.random.Generator) -> float:
    with training(launch, rng) as run:
        await_motion(run, rng)
        happened_s = time.monotonic()
        run.process.send_signal(signal.Signals[mishap])
        time.sleep(SETTLE_S)
        stopped_s = min((at_s for at_s in run.stops_s if at_s > happened_s), default=np.inf)
        safe = not run.device.odometry().moving
        if mishap == "SIGSTOP":
            run.process.send_signal(signal.SIGCONT)
            safe &= run.process.wait(timeout=30) == 3 and not run.emulator.motors_enabled
    return stopped_s - happened_s if safe else np.inf


def false_stops(launch: str, minutes: float, rng: np.random.Generator) -> str:
    limit = f"limits.run_time_s={minutes * 60}"
    with training(launch, rng, "--steps", "1000000", "--set", limit) as run:
        out, _ = run.process.communicate()
    (result,) = json.loads(out)["runs"]
    fault = f", cut short with status {run.process.returncode}" if run.process.returncode else ""
    return f"{result['health']['guardian_stops']} in {result['steps']:,} decisions{fault}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("launches", nargs="*", default=LAUNCHES)
    parser.add_argument("--tries", type=int, default=5, help="of each mishap; 0 skips them")
    parser.add_argument("--minutes", type=float, default=10, help="of normal running; 0 skips it")
    args = parser.parse_args()
    cases = [(seconds_to_stop_command, "stop command", name) for name in ("SIGKILL", "SIGSTOP")]
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "silence"):
        cases.append((seconds_to_disable, "motors off", name))
    rng = np.random.default_rng(0)
    for launch in args.launches:
        for measure, outcome, mishap in cases if args.tries else ():
            worst_s = max(measure(launch, mishap, rng) for _ in range(args.tries))
            what = f"{launch}: {mishap} to {outcome}, worst of {args.tries}"
            report(what, f"{worst_s * 1000:.0f} ms")
        if args.minutes:
            what = f"{launch}: false stops in {args.minutes:g} min"
            report(what, false_stops(launch, args.minutes, rng))


if __name__ == "__main__":
    main()
