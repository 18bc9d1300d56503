"""Launch files and options as people type them: in another locale, or on Windows."""

import os
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trundle.launch import Launch, train
from trundle.launch.config import tables
from trundle.launch.config.config import configure
from trundle.robot import InputError


def from_file(line):
    Path("mine.toml").write_text(f'rig = "cartpole"\n{line}')
    return configure(Launch("mine.toml"))


def from_option(line):
    return configure(Launch("cartpole", settings=tables.assignments([line])))


either_way = pytest.mark.parametrize("read", [from_file, from_option])


@pytest.mark.parametrize("path", sorted(tables.SHIPPED.glob("*.toml")), ids=lambda path: path.stem)
def test_a_shipped_file_saved_on_windows_means_the_same(path):
    Path("mon élève 1.toml").write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert tables.load("mon élève 1.toml")[1] == tomllib.loads(path.read_text("utf-8"))


def test_an_odd_name_and_untidy_options_train_the_same(uncompiled):
    Path("mon élève 1.toml").write_bytes((tables.SHIPPED / "cartpole.toml").read_bytes())
    untidy = Launch("mon élève 1.toml", "Fast", None, "Q", {"Controller.Alpha": 1})
    clean = Launch("cartpole", "fast", None, "q", {"controller.alpha": 1.0})
    ours, theirs = (train(each, steps=50, trials=0, report=False) for each in (untidy, clean))
    assert ours.policy.read_bytes() == theirs.policy.read_bytes()
    assert ours.run_dir.name.startswith("mon élève 1-")


@either_way
@pytest.mark.parametrize(
    ("line", "mended"),
    [
        ("robot.force_n = 2,5", "2.5"),
        ('robot.force_n = "2,5"', "2.5"),
        ("robot.period_s = 0,02 # Or 1,5", "0.02"),
        ("robot.period_s = 2,5e-2", "2.5e-2"),
        ("task.position_edges_m = [-0,8, 0,8]", "-0.8"),
        ("task.position_edges_m = [-0,8,0,8]", "-0.8"),
        ("task.position_edges_m = [-0,8; 0,8]", "0.8"),
        ("task.position_edges_m = [\n  0,5, # Near\n  7,5,\n]", "0.5"),
        ("task.position_edges_m = [-1, 2,5]", "2.5"),
        ("task.position_edges_m = [0,5]", "0.5"),
        ("task.position_edges_m = [0,05]", "0.05"),
        ("robot.cart_mass_kg = [0,5,1,5]", "0.5"),
        ("mock.cues = [{position_m = 0,5}]", "0.5"),
    ],
)
def test_a_decimal_comma_is_named(read, line, mended):
    with pytest.raises(InputError, match="decimal comma") as refusal:
        read(line)
    assert mended in str(refusal.value)


@pytest.mark.parametrize("line", ["world.start=[2,2]", "world.start=[9,9]", "world.slip=[0,5,1]"])
def test_no_decimal_comma_is_blamed_where_a_point_would_not_help(line):
    with pytest.raises(InputError, match="world") as refusal:
        configure(Launch("gridworld", settings=tables.assignments([line])))
    assert "comma" not in str(refusal.value)


@either_way
@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("task.angle_edges_deg = [-6,-1,0,1,6]", [-6, -1, 0, 1, 6]),
        ("task.angle_edges_deg = [0, 5] # Not [0,5, 1]", [0, 5]),
        ("task.angle_edges_deg = [0.5,1,2.5, 3]", [0.5, 1, 2.5, 3]),
        ("task.angle_edges_deg = [1,2,3,\n 4,5,6,]", [1, 2, 3, 4, 5, 6]),
        ("robot.cart_mass_kg = [1,2]", [1, 2]),  # A range: [1.2] would not be one.
    ],
)
def test_a_list_without_spaces_is_still_a_list(read, line, value):
    section, key = line.split()[0].split(".")
    assert read(line).as_table()[section][key] == value


@given(st.lists(st.text("[]0,5 #\"'", max_size=9), max_size=3), st.lists(st.integers(0, 99)))
def test_strings_and_spaced_lists_are_read_as_toml_reads_them(texts, numbers):
    quoted = ", ".join('"{}"'.format(text.replace('"', '\\"')) for text in texts)
    text = f"a = [{quoted}] # 1,5\nb = {numbers}\nc = '''[0,5, 1]\n#'''\nd = [7,8,9]"
    assert tables.parse(text, "mine") == tomllib.loads(text)


@either_way
@pytest.mark.parametrize(
    "line",
    [
        r'controller.name = "C:\Users\me\mine.py"',
        r'controller.name = "C:\temp\new.py"',
        r'controller.name = "lab\tutor:Mine"',
        r"controller.name = 'lab\mine:Mine'",
        r"task.name = lab\mine:Mine",
    ],
)
def test_a_backslash_is_named(read, line):
    with pytest.raises(InputError, match="backslash"):
        read(line)


def test_a_space_that_cannot_be_seen_is_named():
    with pytest.raises(InputError, match="no-break space"):
        from_file("robot.force_n\N{NO-BREAK SPACE}= 2")


def test_text_may_have_lines_and_tabs():
    assert tables.parse(r'a = "S..\n.#.G\n.\t+1"', "mine") == {"a": "S..\n.#.G\n.\t+1"}


@pytest.mark.skipif(os.sep == "\\", reason="there it is a good path")
@pytest.mark.parametrize("before", ["", "pusher --from", "pusher --resume", "pusher --out"])
def test_a_windows_path_on_the_command_line_is_named(trundle, before):
    done = trundle("train", *before.split(), r"lab\mine")
    assert (done.returncode, r"lab\mine has a backslash" in done.stderr) == (2, True)
    assert not list(Path().iterdir())
