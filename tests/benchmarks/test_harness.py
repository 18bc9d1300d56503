import inspect
import subprocess
from importlib import import_module

import pytest

from benchmarks import PARTS
from benchmarks import __main__ as command
from benchmarks.harness import Table, at_least, at_most, page, sections, spread
from benchmarks.harness.page import Entry
from benchmarks.harness.sections import ROOT, Section, chosen, every_section

LISTED = [Section("peers", "a", True), Section("speed", "b", False), Section("speed", "c", True)]


@pytest.fixture
def listed(monkeypatch):
    for module in (page, sections):
        monkeypatch.setattr(module, "every_section", lambda: LISTED)


def test_every_section_imports_and_states_its_method():
    for section in every_section():
        module = import_module(section.module)
        assert all(page.title_and_text(module)), section
        assert list(inspect.signature(module.tables).parameters) == ["quick"], section


def test_every_section_is_listed_under_a_name_of_its_own():
    paths = [path for part in PARTS for path in (ROOT / "benchmarks" / part).glob("*.py")]
    written = [path.stem for path in paths if "\ndef tables(" in path.read_text("utf-8")]
    names = [section.name for section in every_section()]
    assert sorted(names) == sorted(set(written) - set(PARTS))


def test_a_spread_is_the_standard_error():
    assert spread([1000, 1004, 1004, 1004], 1) == "1,003.0 ± 1.0"
    assert spread([3]) == "3.00"


def test_a_figure_that_is_not_a_number_meets_no_target():
    assert at_least(2, 2, "x") == "≥ 2 x: met"
    assert at_least(float("nan"), 2) == "≥ 2: **missed**"
    assert at_most(float("nan"), 2) == "≤ 2: **missed**"


def test_a_table_keeps_its_columns():
    table = Table(["error", "n"], [["|U|", 1]], "Caption.")
    assert str(table) == "Caption.\n\n| error | n   |\n| ----- | --- |\n| \\|U\\| | 1   |"
    with pytest.raises(ValueError, match="shorter"):
        str(Table(["error", "n"], [["|U|"]]))


@pytest.mark.usefixtures("listed")
@pytest.mark.parametrize(
    ("names", "quick", "expected"),
    [([], False, "abc"), ([], True, "ac"), (["speed"], True, "c"), (["b", "a"], True, "ab")],
)
def test_sections_are_chosen_by_name_or_part(names, quick, expected):
    assert "".join(section.name for section in chosen(names, quick)) == expected


@pytest.mark.usefixtures("listed")
def test_rewriting_a_section_keeps_the_others(tmp_path):
    path = tmp_path / "page.md"
    page.rewrite(path, Entry("c", "a laptop", "Third", f"{at_least(1, 2)}\n\n{at_most(1, 2)}"))
    page.rewrite(path, Entry("b", "a laptop", "Second", "stale"))
    page.rewrite(path, Entry("a", "a laptop", "First", r"kept \1 {0}"))
    page.rewrite(path, Entry("b", "a server", "Second", "fresh"))
    text = path.read_text("utf-8")
    assert "stale" not in text
    assert text.index(r"kept \1 {0}") < text.index("fresh") < text.index("≥ 2: **missed**")
    assert "[Third](#c) (1 of 2 targets missed)" in text
    assert "Measured on a laptop.\n\nMeasured on a server: Second." in text


@pytest.mark.usefixtures("listed")
def test_a_failed_section_fails_the_run_after_the_rest(monkeypatch):
    ran = []

    def run(arguments, **_):
        ran.append(arguments[-1])
        return subprocess.CompletedProcess(arguments, returncode=int(arguments[-1] == "a"))

    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr("sys.argv", ["benchmarks"])
    with pytest.raises(SystemExit, match=r"failed.*: a$"):
        command.main()
    assert ran == ["a", "b", "c"]
