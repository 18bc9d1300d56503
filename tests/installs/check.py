"""Installs the last commit as users would, in clean environments, and runs the main job in each.

    python tests/installs/check.py [--newest PYTHON] [CHECK ...]

It needs Linux and a package index, and takes some minutes, so it is no part of `make test`.
"""

import argparse
import json
import os
import subprocess
import sys
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

REPOSITORY = Path(__file__).resolve().parents[2]
FOLDERS = ("robot", "controllers", "sim", "drivers", "launch")
UV = (sys.executable, "-m", "uv", "--quiet")
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
SYSTEMS = {
    "x86_64-pc-windows-msvc": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    "x86_64-apple-darwin": PYTHONS[:3],  # numba 0.62 ends at Python 3.13.
    "x86_64-manylinux_2_28": PYTHONS,
    "aarch64-manylinux_2_36": PYTHONS,  # Raspberry Pi OS Bookworm. Trixie takes the same wheels.
}
# File modes would not stop root, so a folder is made read-only by mounting it on itself.
READ_ONLY = ("unshare", "--map-root-user", "--mount", "sh", "-c", 'mount -Bo ro "$0" "$0" && "$@"')


def call(*command, **options):
    """Return what a command prints. Its messages are shown only if it fails."""
    done = subprocess.run(command, capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


class Install:
    """A new environment, with an empty home folder that is also its working folder."""

    def __init__(self, folder, python, *requirements):
        self.venv, self.home = folder / "venv", folder / "home"
        self.home.mkdir(parents=True)
        call(*UV, "venv", "--python", python, self.venv)
        call(*UV, "pip", "install", "--python", self.venv, *requirements)

    def call(self, program, *args, through=()):
        environment = {"HOME": str(self.home), "PATH": os.environ["PATH"]}
        return call(*through, self.venv / "bin" / program, *args, cwd=self.home, env=environment)

    def result_of(self, *args):
        (result,) = json.loads(self.call("trundle", *args, "--json"))["runs"]
        return result

    def do_the_main_job(self, physics):
        trained = self.result_of("train", "pusher")
        assert trained["score"] > 1.5, trained  # Acting at random scores 0.1.
        ran = self.result_of("run", "pusher", "--policy", trained["policy"])
        assert ran["score"] == trained["score"], ran

        page = self.home / trained["run_dir"] / "report.html"
        page.unlink()
        self.call("trundle", "report", trained["run_dir"])
        assert "<canvas" in page.read_text(encoding="utf-8")

        on_emulator = ("--port", "emulator", "--controller", "hand-coded", "--steps", "30")
        for launch in ("pusher-pioneer", "pusher-arduino"):
            emulated = self.result_of("run", launch, *on_emulator)
            assert emulated["steps"] == 30, emulated
            assert physics in emulated["backend"], emulated


class Checks:
    def __init__(self, scratch, newest_python):
        self._scratch = scratch
        self._newest_python = newest_python

    @cached_property
    def _clone(self):
        call("git", "clone", REPOSITORY, self._scratch / "clone")
        return self._scratch / "clone"

    @cached_property
    def _wheel(self):
        call(*UV, "build", self._clone, "--out-dir", self._scratch)  # By way of the sdist.
        return next(self._scratch.glob("*.whl"))

    def contents(self):
        """The sdist and the wheel hold every file of the five folders, and nothing else."""
        tracked = set(call("git", "ls-files", *FOLDERS, cwd=self._clone).splitlines())
        with zipfile.ZipFile(self._wheel) as wheel:
            names = {name for name in wheel.namelist() if ".dist-info/" not in name}
        differences = names ^ {f"trundle/{name}" for name in tracked}
        assert not differences, differences

        with tarfile.open(next(self._scratch.glob("*.tar.gz"))) as sdist:
            names = {file.name.partition("/")[2] for file in sdist if file.isfile()}
        differences = {name for name in names ^ tracked if ".egg-info/" not in name}
        metadata = {"MANIFEST.in", "PKG-INFO", "README.md", "pyproject.toml", "setup.cfg"}
        assert differences == metadata, differences

    def systems(self):
        """On each system, every release that a plain install picks has a wheel."""
        project = self._clone / "pyproject.toml"

        def check(system, python):
            resolve = (*UV, "pip", "compile", "--no-header", "--no-annotate")
            target = ("--python-platform", system, "--python-version", python)
            # An installer takes the newest release even if that means compiling it.
            newest = call(*resolve, *target, project)
            call(*resolve, *target, "--only-binary", ":all:", "-", input=newest)

        with ThreadPoolExecutor() as pool:
            targets = [(system, python) for system in SYSTEMS for python in SYSTEMS[system]]
            for future in [pool.submit(check, *target) for target in targets]:
                future.result()

    def windows(self):
        """By mypy's reading, the code uses nothing that Windows lacks."""
        call(sys.executable, "-m", "mypy", "--platform", "win32", cwd=self._clone)

    def wheel(self):
        """The wheel does the main job on Python 3.11. Read-only, it caches in the user's folder."""
        install = Install(self._scratch / "wheel", "3.11", self._wheel)
        install.do_the_main_job(physics="PyBullet")

        def cache_after_training():
            install.call("trundle", "train", "gridworld", through=(*READ_ONLY, install.venv))
            files = (install.home / ".cache" / "numba").rglob("*.nb?")
            return {file: file.stat().st_mtime_ns for file in files}

        first = cache_after_training()
        assert first
        assert cache_after_training() == first

    def git(self):
        """A git URL does the main job on the newest Python, without PyBullet."""
        url = f"git+{self._clone.as_uri()}"
        Install(self._scratch / "git", self._newest_python, url).do_the_main_job(physics="planar")

    def lowest(self):
        """The oldest releases that pyproject.toml admits do the main job and the kernel tests."""
        oldest = ("--resolution", "lowest-direct", "-r", self._clone / "pyproject.toml")
        tools = ("pytest>=9", "hypothesis>=6.100")
        install = Install(self._scratch / "lowest", "3.11", self._wheel, *oldest, *tools)
        install.do_the_main_job(physics="PyBullet")
        install.call("pytest", self._clone / "tests/robot/test_kernel.py")


def main():
    names = [name for name in vars(Checks) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checks", nargs="*", default=names, help=f"some of: {', '.join(names)}")
    parser.add_argument("--newest", default="3.15", help="that Python's version or path")
    options = parser.parse_args()
    if unknown := set(options.checks) - set(names):
        parser.error(f"there is no check called {unknown.pop()}. Choose from {', '.join(names)}.")
    with TemporaryDirectory() as scratch:
        checks = Checks(Path(scratch), options.newest)
        for name in options.checks:
            check = getattr(checks, name)
            check()
            print(f"ok  {check.__doc__}", flush=True)


if __name__ == "__main__":
    main()
