"""Shared by all tests: an empty working folder, the command line, and a Pioneer on a pty."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack

import numpy as np
import pytest
from hypothesis import settings

from trundle.drivers.emulation import serve_on_pty
from trundle.launch import Launch
from trundle.launch.cli import main
from trundle.launch.config.config import configure

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def trundle(capfd, monkeypatch):
    """Run the command in this process. An exception that would be a traceback fails the test."""

    def call(*args):
        capfd.readouterr()
        monkeypatch.setattr(sys, "argv", ["trundle", *map(str, args)])
        with pytest.raises(SystemExit) as leaving:
            main()
        return subprocess.CompletedProcess(args, leaving.value.code, *capfd.readouterr())

    return call


@pytest.fixture
def runs_of(trundle):
    def call(*args):
        done = trundle(*args, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["runs"]

    return call


@pytest.fixture
def spawn():
    """Start the command in a process of its own."""
    processes = []

    def call(*args, **options):
        command = [sys.executable, "-c", "from trundle.launch.cli import main; main()"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        processes.append(
            subprocess.Popen([*command, *map(str, args)], text=True, **pipes | options)
        )
        return processes[-1]

    yield call
    for process in processes:
        with process:
            process.kill()


@pytest.fixture
def wait_until():
    def wait(condition, patience_s=200):  # Patience for a cold compile, and no more than that.
        deadline_s = time.monotonic() + patience_s
        while not condition():
            assert time.monotonic() < deadline_s, "it never happened"
            time.sleep(0.005)

    return wait


@pytest.fixture
def pioneer():
    """An emulated Pioneer on a pty, in real time. `pioneer.path` is its port."""
    config = configure(Launch("pusher-pioneer"))
    _, driver, serial = config.serial
    rng = np.random.default_rng(0)
    device = config.rig.stand_in(rng, driver.emulator_period_s)
    emulator = driver.emulate(device, config.rig.body, serial, rng)
    with ExitStack() as stack:
        emulator.path = stack.enter_context(serve_on_pty(emulator))
        emulator.device = device
        emulator.unplug = stack.close
        yield emulator
