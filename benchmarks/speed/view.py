"""The live view.

`trundle train` drives the Arduino cart-pole at 50 Hz, emulated on a pty. Each of two rounds has
15 s with the view off, and 15 s with its page open in headless Chromium, which must be installed.
The view misses its target if a one-sided binomial test finds more overruns with it, at 5%.
"""

import json
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
from playwright.sync_api import Browser, sync_playwright
from scipy.stats import binomtest

from benchmarks.harness import Table, target
from benchmarks.harness.timing import TRUNDLE, scratch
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
        command = [TRUNDLE, "train", LAUNCH, "--port", served.path, "--json", "--steps", "1000000"]
        command += ["--no-report", "--out", cleanup.enter_context(scratch())]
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


def picture_rows(steps: int) -> list[list[str]]:
    """Time each stage of a picture by its thread's CPU time, which other programs do not change."""
    stages = {"shoot_decision": "the control thread", "explained": "the view's thread"}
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
        train(Launch(LAUNCH, realtime=True), steps=steps, trials=0, out=None, view=view)
    return [
        [f"CPU time for a picture on {thread}: median, worst", median_and_worst(works_s[stage], 2)]
        for stage, thread in stages.items()
    ]


def median_and_worst(times_s: list[float], digits: int) -> str:
    return ", ".join(f"{ms:.{digits}f} ms" for ms in 1000 * np.quantile(times_s, [0.5, 1]))


def total(runs: list[dict[str, float]], name: str) -> int:
    return int(sum(run[name] for run in runs))


def overrun_rows(off: list[dict[str, float]], on: list[dict[str, float]]) -> list[list[str]]:
    late_off, late_on = total(off, "overruns"), total(on, "overruns")
    ticks_off, ticks_on = total(off, "ticks"), total(on, "ticks")
    share_on = ticks_on / (ticks_on + ticks_off)
    by_chance = binomtest(late_on, max(1, late_on + late_off), share_on, "greater").pvalue > 0.05
    outcome = target("no more", by_chance)
    return [
        ["Overruns with the view off", f"{late_off} in {ticks_off:,} ticks"],
        ["Overruns with the view on", f"{late_on} in {ticks_on:,} ticks ({outcome})"],
    ]


def tables(quick: bool) -> Iterator[Table]:
    rounds, seconds = (1, 12) if quick else (2, 15)
    if not (chromium := shutil.which("chromium")):
        raise SystemExit("Chromium is missing. Install it: apt install chromium")
    off, on = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        for seed in range(rounds):
            turns = [(off, None), (on, browser)]
            for runs, shown_in in reversed(turns) if seed % 2 else turns:
                runs.append(measured(shown_in, seconds, seed))
    stops = median_and_worst([run["stop_s"] for run in on], 0)
    rows = [
        *overrun_rows(off, on),
        ["Decisions that reached the page", f"{total(on, 'shown') / total(on, 'steps'):.0%}"],
        ["From a click on STOP to motors off: median, worst", stops],
        *picture_rows(100 if quick else 400),
    ]
    yield Table(["what", "measured"], rows)
