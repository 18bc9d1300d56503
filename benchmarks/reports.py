"""A report's size and CPU time, for short runs and for very long ones."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from common import TRUNDLE, report

from trundle.launch import Launch, train
from trundle.launch.reports.api import write_each

RUNS = {
    "pusher, 2,000 decisions": (Launch("pusher"), 2000),
    "pusher, 200,000 decisions": (Launch("pusher"), 200_000),
    "cartpole, 50 million decisions, 5 million trials": (
        Launch("cartpole", settings={"train.trial_steps": 10}),
        50_000_000,
    ),
    "helicopter, 5 decisions": (Launch("helicopter"), 5),
    "backgammon, 20,000 decisions": (Launch("backgammon"), 20_000),
    "stumpy, 300 moves": (Launch("stumpy"), 300),
    "stumpy on the mock, 20,000 logged moves": (Launch("stumpy", "mock"), 20_000),
}


def command_s(folder: Path) -> float:
    before = os.times()
    subprocess.run([*TRUNDLE, "report", folder], check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])  # The children's user and system time.


def main() -> None:
    with tempfile.TemporaryDirectory() as out:
        for name, (launch, steps) in RUNS.items():
            folder = train(launch, steps=steps, trials=0, out=out, report=False).run_dir
            start_s = time.process_time()
            write_each(launch, [folder], print)
            took_s = time.process_time() - start_s
            size_mb = (folder / "report.html").stat().st_size / 1e6
            again = f"trundle report, with Python's start: {command_s(folder):.1f} s"
            report(name, f"{size_mb:.2f} MB   after the run: {took_s:.1f} s   {again}")


if __name__ == "__main__":
    main()
