"""The compile cache must never run old code, or another part's."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numba
import pytest

from trundle.robot import kernel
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
from trundle.robot import kernel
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
    print(value, all(f.stats.cache_hits for f in kernel._compiled.values()))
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
        monkeypatch.setattr(kernel, "_compiled", {})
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
        patch.setattr(os, "makedirs", forbid)
        assert afresh() == 8
    assert not list(tmp_path.rglob("*.nbi"))
