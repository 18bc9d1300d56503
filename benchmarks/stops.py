"""How soon an emulated Pioneer on a pty has its motors disabled, in real time."""

import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from common import TRUNDLE, report

from trundle.drivers.emulation import serve_on_pty
from trundle.launch import Launch, load_policy
from trundle.launch.config.config import configure

TRIES = 5


def seconds_to_stop(mishap: Callable[..., None], rng: np.random.Generator) -> float:
    config = configure(Launch("pusher-pioneer"))
    _, driver, settings = config.serial
    device = config.rig.stand_in(rng, driver.emulator_period_s)
    emulator = driver.emulate(device, config.rig.body, settings, rng)
    with serve_on_pty(emulator) as port, tempfile.TemporaryDirectory() as out:
        command = [*TRUNDLE, "train", "pusher-pioneer", "--port", port, "--yes", "--out", out]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            while not device.odometry().moving:
                time.sleep(0.01)
            time.sleep(rng.uniform(0, 2))  # Any moment of a decision.
            happened_s = time.monotonic()
            mishap(run, emulator)
        load_policy(next(Path(out).iterdir()))  # Raises unless it was saved.
    return np.inf if emulator.motors_enabled else emulator.motors_switched_s - happened_s


def main() -> None:
    mishaps = {
        signum.name: lambda run, emulator, signum=signum: run.send_signal(signum)
        for signum in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    }
    mishaps["silence"] = lambda run, emulator: setattr(emulator.faults, "mute", True)
    rng = np.random.default_rng(0)
    for name, mishap in mishaps.items():
        worst_s = max(seconds_to_stop(mishap, rng) for _ in range(TRIES))
        report(f"{name} to motors disabled, worst of {TRIES}", f"{worst_s:.2f} s")


if __name__ == "__main__":
    main()
