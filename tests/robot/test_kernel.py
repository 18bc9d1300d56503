"""The compile cache must never run old code, or another part's."""

import errno
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numba
import pytest

from trundle.robot.compiler import cache
from trundle.robot.compiler.fingerprint import fingerprint
from trundle.robot.kernel import native, part

HELPER = """
from trundle.robot.kernel import kernel

@kernel
def gain():
    return {}
"""
PARTS = """
import sys
from typing import Any, NamedTuple
import numba
from helper import gain
from trundle.robot.compiler import cache
from trundle.robot.kernel import native, part

@part
class Add(NamedTuple):
    x: float
    def value(self):
        return self.x + gain()

@part
class Times(NamedTuple):
    x: float
    def value(self):
        return self.x * gain()

@part
class Outer(NamedTuple):
    inner: Any
    def value(self):
        return self.inner.value()

def main(name, x):
    for size in range(int(x)):  # Other types that a process has met must make no difference.
        numba.typeof((1,) * (50 + size))
    value = native(Outer(globals()[name](x))).value()
    print(value, all(f.stats.cache_hits for f in cache._loaded.values()))
"""


def start(name, x):
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(Path("cache").resolve())}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # It would hide a cache miss.
    command = [sys.executable, "-c", f"import parts; parts.main('{name}', {x})"]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def said(process):
    return process.communicate()[0].strip()


def test_the_cache_follows_types_settings_and_edits_in_other_files():
    Path("helper.py").write_text(HELPER.format(3))
    Path("parts.py").write_text(PARTS)
    together = start("Add", 2.0), start("Times", 2.0)
    assert [said(process) for process in together] == ["5.0 False", "6.0 False"]
    assert said(start("Add", 4.0)) == "7.0 True"
    assert said(start("Times", 4.0)) == "12.0 True"
    Path("helper.py").write_text(HELPER.format(100))
    assert said(start("Add", 4.0)) == "104.0 False"


@part
class Double(NamedTuple):
    x: float

    def value(self):
        return 2 * self.x


@pytest.fixture
def afresh(tmp_path, monkeypatch):
    """Compile as a new process would, with a cache folder of its own."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))

    def call():
        monkeypatch.setattr(cache, "_loaded", {})
        return native(Double(4.0)).value()

    return call


@pytest.mark.parametrize(("files", "bytes_left"), [("*.nbi", 0), ("*.nbc", 100)])
def test_a_damaged_cache_is_named_and_rebuilt(afresh, caplog, tmp_path, files, bytes_left):
    afresh()
    for path in tmp_path.rglob(files):
        os.truncate(path, bytes_left)
    assert afresh() == 8
    assert str(tmp_path / "cache") in caplog.text
    caplog.clear()
    assert afresh() == 8
    assert not caplog.text


def test_a_read_only_install_and_home_need_no_cache(afresh, monkeypatch, tmp_path):
    def forbid(*args, **options):  # File modes would not stop root.
        raise PermissionError

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", forbid)
        patch.setattr(tempfile, "TemporaryFile", lambda **_: pytest.fail("it hangs on Windows"))
        assert afresh() == 8
    assert not list(tmp_path.rglob("*.nbi"))


def test_a_full_disk_needs_no_cache(afresh, monkeypatch, tmp_path):
    def full(*args):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    assert afresh() == 8
    assert not list(tmp_path.rglob("*.nbi"))


CELL = """
from typing import NamedTuple
from trundle.robot.kernel import native, part

@part
class Gain(NamedTuple):
    x: float
    def value(self):
        return {} * self.x

value = native(Gain(4.0)).value()
"""


def test_a_notebook_cell_that_is_edited_and_run_again_runs_the_new_code():
    notebook = {"__name__": "__main__"}
    for gain in (2, 3):
        exec(CELL.format(gain), notebook)
        assert notebook["value"] == 4 * gain


BODY = """
import enum, math, numba, numpy as np
from math import sin as wave
from typing import NamedTuple

MASS_KG, EDGES, TABLE, UNUSED = 1.0, (1, (2, 3)), np.zeros(2000), 5

class Side(enum.IntEnum):
    LEFT = 0

class Pose(NamedTuple):
    x: float = 0.5
    def ahead(self):
        return self.x + 1

def scaled(gain):
    return lambda x: gain * x

double = scaled(2)

@numba.njit
def jitted(x):
    return x - 7

def force(x, limit=9):  # Newtons.
    return force(double(jitted(wave(x)))) + math.pi + sum([TABLE[i] for i in EDGES])
"""
MODEL = """
from typing import NamedTuple

class Model(NamedTuple):
    def step(self):
        return body.force(body.MASS_KG), body.Pose().ahead(), body.Side.LEFT
"""


def fingerprint_with(source):
    body = ModuleType("body")
    exec(source, vars(body))
    model = {"__name__": "model", "body": body}
    exec(MODEL, model)
    return fingerprint(model["Model"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 1.0", "= 1"),
        ("(2, 3)", "(2, 4)"),
        ("np.zeros(2000)", "np.eye(1, 2000, 1000)[0]"),
        ("LEFT = 0", "LEFT = 1"),
        ("0.5", "0.6"),
        ("x: float =", "y: float ="),
        ("x + 1", "x - 1"),
        ("scaled(2)", "scaled(3)"),
        ("x - 7", "x - 8"),
        ("limit=9", "limit=8"),
        ("import sin", "import cos"),
        ("math.pi", "math.e"),
    ],
)
def test_any_edit_that_compiled_code_would_see_changes_the_fingerprint(old, new):
    assert fingerprint_with(BODY.replace(old, new)) != fingerprint_with(BODY)


@pytest.mark.parametrize(("old", "new"), [("# Newtons.", "\n    # N"), (", 5", ", 6")])
def test_other_edits_compile_nothing(old, new):
    assert old in BODY
    assert fingerprint_with(BODY.replace(old, new)) == fingerprint_with(BODY)
