"""What the live view costs a 50 Hz loop, and how soon its STOP acts. It needs Debian's chromium.

python benchmarks/view.py [ROUNDS] [SECONDS]

The command trains the Arduino cart-pole, emulated on a pty in real time. Each round has a run
with the view off and one with its page open in Chromium, in alternating order.
"""

import json
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from common import TRUNDLE, report
from playwright.sync_api import Browser, sync_playwright

from trundle.launch import Launch, View, train
from trundle.launch.testing.bench import serve
from trundle.launch.view.camera import Camera

LAUNCH = "cartpole-arduino"
COUNT_FRAMES = """() => {
    window.frames_seen = new Set();
    const note = () => frames_seen.add(document.getElementById("place").textContent);
    new MutationObserver(note).observe(document.body, {childList: true, subtree: true});
}"""


def seconds_until(condition: Callable[[], bool]) -> float:
    started_s = time.monotonic()
    while not condition():
        assert time.monotonic() - started_s < 300, "it never happened"
        time.sleep(0.002)
    return time.monotonic() - started_s


def measured(browser: Browser | None, seconds: float, seed: int) -> dict[str, float]:
    with ExitStack() as cleanup:
        served = serve(Launch(LAUNCH, port="emulator"), seed, cleanup)
        command = [*TRUNDLE, "train", LAUNCH, "--port", served.path, "--json", "--steps", "1000000"]
        command += ["--out", cleanup.enter_context(TemporaryDirectory())]
        command += ["--view-port", "0"] if browser else []
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        run = cleanup.enter_context(subprocess.Popen(command, text=True, **pipes))
        cleanup.callback(run.kill)
        if browser:
            page = cleanup.enter_context(browser.new_page())
            page.goto(re.search(r"http\S+", run.stderr.readline())[0])
            page.wait_for_selector("#state:has-text('Waiting for y')", timeout=300_000)
            page.evaluate(COUNT_FRAMES)
            stop = page.get_by_role("button", name="STOP").element_handle()
        print("y", file=run.stdin, flush=True)
        seconds_until(lambda: served.emulator.motors_enabled)
        time.sleep(seconds)
        assert run.poll() is None, run.stderr.read()
        figures = {}
        if browser:
            clicked_s = time.monotonic()
            stop.evaluate("button => button.click()")
            seconds_until(lambda: not served.emulator.motors_enabled)
            figures["stop_s"] = time.monotonic() - clicked_s
            figures["shown"] = page.evaluate("frames_seen.size")
        else:
            run.send_signal(signal.SIGINT)
        (result,) = json.loads(run.communicate()[0])["runs"]
        return figures | result["health"] | {"steps": result["steps"]}


def work_in_the_run() -> None:
    """Time each stage of a moment by its thread's CPU time, which other programs do not change."""
    stages = {"shoot_decision": "on the control thread", "explained": "on the view's thread"}
    works_s: dict[str, list[float]] = {stage: [] for stage in stages}

    def timed(method: Callable[..., object]) -> Callable[..., object]:
        def call(*args: object) -> object:
            started_s = time.thread_time()
            result = method(*args)
            works_s[method.__name__].append(time.thread_time() - started_s)
            return result

        return call

    methods = {stage: timed(getattr(Camera, stage)) for stage in stages}
    with patch.multiple(Camera, **methods), View(0) as view:
        view.controls.pages = 1
        train(Launch(LAUNCH, realtime=True), steps=750, trials=0, out=None, view=view)
    for stage, where in stages.items():
        median, most = 1000 * np.quantile(works_s[stage], [0.5, 0.99])
        report(f"ms of work for a picture, {where}", f"{median:.2f}, 99th percentile {most:.2f}")


def main(rounds: int, seconds: float) -> None:
    runs: dict[bool, list[dict[str, float]]] = {False: [], True: []}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for seed in range(rounds):
            for on in (False, True)[:: (-1) ** seed]:
                runs[on].append(measured(browser if on else None, seconds, seed))
    for on, healths in runs.items():
        overruns, ticks = ([int(run[name]) for run in healths] for name in ("overruns", "ticks"))
        figure = f"{sum(overruns)} in {sum(ticks):,} ticks; by run {overruns}"
        report(f"overruns with the view {'on' if on else 'off'}", figure)
    shown = sum(run["shown"] for run in runs[True]) / sum(run["steps"] for run in runs[True])
    report("decisions that reached the page", f"{shown:.0%}")
    stops_ms = [1000 * run["stop_s"] for run in runs[True]]
    report(
        "ms from a click on STOP to motors off",
        f"{np.median(stops_ms):.0f}, worst {max(stops_ms):.0f}",
    )
    work_in_the_run()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 4, float(sys.argv[2]) if sys.argv[2:] else 20)
