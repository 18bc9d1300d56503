"""Shared by all tests: an empty working folder, the command line, and a Pioneer on a pty."""

import json
import os
import subprocess
import sys
import time

import numba
import pytest
from hypothesis import settings

from trundle.launch.cli import main
from trundle.launch.commands.garbage import collect_seldom
from trundle.sim.bullet import client

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")
collect_seldom()
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each new process would parse all of Trundle.


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True, scope="session")
def _without_reports():
    """A report takes a second, so only a test that uses `with_reports` gets any."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRUNDLE_NO_REPORT", "1")
        yield


@pytest.fixture(autouse=True, scope="session")
def _skipping_what_needs_pybullet():
    """Without PyBullet, a test is skipped at the point where it would build a world in it."""
    with pytest.MonkeyPatch.context() as patch:
        if not client.available():
            patch.setattr(client, "available", lambda: pytest.skip("PyBullet is not installed"))
        yield


@pytest.fixture
def with_reports(monkeypatch):
    monkeypatch.delenv("TRUNDLE_NO_REPORT")


@pytest.fixture
def uncompiled(monkeypatch):
    """Run parts as plain Python, where compiling would take longer than the steps do."""
    monkeypatch.setattr(numba.config, "DISABLE_JIT", True)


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
def pioneer(trundle_serve):
    """An emulated Pioneer on a pty, in real time. `pioneer.path` is its port."""
    served = trundle_serve("pusher-pioneer")
    vars(served.emulator).update(path=served.path, device=served.truth, unplug=served.close)
    return served.emulator
