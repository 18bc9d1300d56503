"""Bad input gets one message and status 2, and leaves no run behind."""

from dataclasses import replace
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from trundle.launch import Launch, load_policy, open_robot, train
from trundle.launch.config import tables
from trundle.launch.config.config import configure
from trundle.robot import InputError

PUSHER = (tables.SHIPPED / "pusher.toml").read_text()


@pytest.fixture
def refused(trundle, uncompiled):
    """Uncompiled, or an empty cache would add its own line to the refusal."""

    def call(*args, saying):
        done = trundle(*args, "--out", "out") if "--out" not in args else trundle(*args)
        assert (done.returncode, done.stdout) == (2, ""), done.stderr
        assert saying in done.stderr
        assert len(done.stderr.splitlines()) == 1
        assert not list(Path().glob("out/*"))

    return call


@pytest.mark.parametrize(
    ("arguments", "saying"),
    [
        ("pushr", "Did you mean 'pusher'?"),
        ("pusher --controller haming", "Did you mean 'hamming'?"),
        ("pusher --backend bulet", "Did you mean 'bullet'?"),
        ("pusher --set wrld.boxes=2", "Did you mean 'world'?"),
        ("pusher --set world.boxs=2", "Did you mean 'boxes'?"),
        ("pusher --set task.behaviours=['findr']", "Did you mean 'finder'?"),
        ("pusher --set world.boxes", "KEY=VALUE"),
        ("pusher --set world=3", "is a section"),
        ("pusher --set controller.alpha=1.5", "controller.alpha = 1.5: it must be less"),
        ("pusher --set controller.alpha=nan", "finite"),
        ("pusher --set world.boxes=true", "true and false"),
        ("pusher --set world.boxes=2.5", "world.boxes = 2.5"),
        ("pusher --set robot.near_m=0.9", "near_m < far_m"),
        ("pusher --set world.boxes=60", "do not fit"),
        ("pusher --set world.length_m=1", "do not fit"),
        ("pusher --steps -1", "--steps"),
        ("pusher --seed -1", "--seed"),
        ("pusher --backend serial", "needs a port"),
        ("pusher --backend bullet --port emulator", "--port means"),
        ("pusher --port emulator", "no [serial] section"),
        ("pusher --gui", "--backend bullet"),
        ("pusher --controller nowhere:Mine", "cannot import"),
        ("pusher --controller json:JSONDecoder", "has no act()"),
        ("pusher --from a --resume b", "Drop one"),
        ("pusher --from " + "x" * 300, "no readable policy"),
        ("pusher --resume " + "x" * 300, "--resume takes a run folder"),
        ("pusher-pioneer --port ./ttyMissing --seeds 2", "Drop --seeds"),
        ("pusher --resume .", "--resume takes a run folder"),
        ("pusher --from missing.safetensors", "no readable policy"),
        ("pusher-pioneer --port ./ttyMissing --yes", "ttyMissing"),
        ("pusher-pioneer --port emulator --set serial.emulator.bumpers=false", "robot.bump=sonar"),
    ],
)
def test_bad_options(refused, uncompiled, arguments, saying):
    refused("train", *arguments.split(), saying=saying)


@pytest.mark.parametrize(
    ("content", "saying"),
    [
        (b"", "no rig"),
        (bytes(range(256)), "not UTF-8"),
        (PUSHER.encode("utf-16"), "not UTF-8"),
        (b"\0" * 100, "not valid TOML"),
        (b'rig = "C:\\Users\\me"', "line 1"),
        (b"a = " + b"[" * 50_000, "nested"),
        (b"a = " + b"{a = " * 100 + b"1" + b"}" * 100, "nested"),
        (b"a." * 100_000 + b"a = 1", "nested"),
        (b"a = " + b"9" * 5000, "not valid TOML"),
        (b"#" * 300_000, "over 256,000 bytes"),
        (b'rig = "pusher"\n[world]\nboxes = 1\nBoxes = 2', "twice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_launch_files(refused, content, saying):
    Path("mine.toml").write_bytes(content)
    refused("train", "mine.toml", saying=saying)


def test_a_launch_file_that_is_a_folder(refused):
    Path("mine.toml").mkdir()
    refused("train", "mine.toml", saying="is a folder")


def test_an_out_that_cannot_be_written(refused):
    Path("taken").write_text("mine")
    refused("train", "pusher", "--out", "taken/runs", saying="cannot write in taken/runs")
    refused("train", "pusher", "--out", "taken", saying="cannot write in taken")
    assert Path("taken").read_text() == "mine"


def test_a_port_that_is_busy(refused, pioneer):
    with open_robot(Launch("pusher-pioneer", port=pioneer.path)):
        refused("train", "pusher-pioneer", "--port", pioneer.path, "--yes", saying=pioneer.path)
    assert not pioneer.motors_enabled


def test_every_misspelt_key_is_caught():
    config = configure(Launch("pusher-pioneer")).as_table()
    keys = [f"{name}.{key}" for name, keys in config.items() if name != "rig" for key in keys]
    assert len(keys) > 40
    for key in keys:
        with pytest.raises(InputError, match=f"unknown key '{key.partition('.')[2]}x'"):
            configure(Launch("pusher-pioneer", settings={f"{key}x": 1}))


def test_a_file_as_people_save_it_means_the_same_as_a_clean_one():
    untidy = PUSHER.upper().replace("4.0", "4").replace("2000", "2000.0").replace("\n", "\r\n")
    Path("Mine.TOML").write_text(untidy, encoding="utf-8-sig", newline="")
    assert configure(Launch("Mine.TOML")).as_table() == configure(Launch("PUSHER")).as_table()


@given(st.integers(0, len(PUSHER)), st.integers(0, 8), st.text('[]{}.=,"#\n-e019ab ', max_size=6))
def test_any_edit_of_a_launch_file_is_read_or_refused(place, cut, typed):
    Path("edited.toml").write_text(PUSHER[:place] + typed + PUSHER[place + cut :])
    try:
        table = configure(Launch("edited.toml")).as_table()
    except InputError:
        return
    Path("again.toml").write_text(tomli_w.dumps(table))
    assert configure(Launch("again.toml")).as_table() == table


@pytest.fixture
def policy():
    return train(Launch("pusher", "mock"), steps=20, trials=0).policy


def test_policies_that_are_empty_cut_short_or_something_else(refused, policy):
    whole = policy.read_bytes()
    for content in (b"", whole[:4], whole[:100], whole[:-1], whole + b"\0", PUSHER.encode()):
        Path("bad.safetensors").write_bytes(content)
        refused("run", "pusher", "--policy", "bad.safetensors", saying="cut short")
    checkpoint = policy.with_name("checkpoint.safetensors")
    refused("run", "pusher", "--policy", checkpoint, saying="is a checkpoint")


def test_a_flipped_bit_anywhere_in_a_policy_is_noticed(policy):
    whole = policy.read_bytes()
    header_bytes = 8 + int.from_bytes(whole[:8], "little")
    for place in [*range(header_bytes), *range(header_bytes, len(whole), 997)]:
        damaged = bytearray(whole)
        damaged[place] ^= 1 << place % 8
        policy.write_bytes(damaged)
        with pytest.raises(InputError):
            load_policy(policy)


@pytest.mark.parametrize(
    ("arguments", "saying"),
    [
        ("pusher-pioneer", "robot.step_m = 0.12 there and 0.17 here"),
        ("pusher --set robot.near_m=0.4", "robot.near_m = 0.46 there and 0.4 here"),
        ("pusher --set robot.bump=sonar", 'robot.bump = "bumper" there and "sonar" here'),
        ("pusher --set task.behaviours=['pusher','unwedger','finder']", "task.behaviours"),
        ("pusher --controller q", "belongs to the controller additive"),
    ],
)
def test_a_policy_of_another_robot_is_refused_by_name(refused, policy, arguments, saying):
    refused("run", *arguments.split(), "--policy", policy, saying=saying)


def test_a_policy_with_another_order_of_actions_is_refused(refused, policy):
    loaded = load_policy(policy)
    loaded.meaning["actions"][1:3] = loaded.meaning["actions"][2:0:-1]
    loaded.save("swapped.safetensors")
    refused("run", "pusher", "--policy", "swapped.safetensors", saying="actions = ")


def test_a_policy_never_causes_an_import(refused, policy):
    Path("planted.py").write_text("open('imported', 'w').close()")
    replace(load_policy(policy), controller="planted:Mine").save("theirs.safetensors")
    refused("run", "pusher", "--policy", "theirs.safetensors", saying="--controller planted:Mine")
    assert not Path("imported").exists()


def test_a_run_is_resumed_only_as_it_was(refused, policy):
    run_dir = policy.parent
    refused("train", "pusher", "--backend", "mock", "--resume", run_dir, saying="Add --steps")
    for other in (["pusher-pioneer"], ["pusher", "--seed", 1], ["pusher", "--controller", "q"]):
        refused("train", *other, "--resume", run_dir, "--steps", 5, saying="Resume it as it was")


OWN = """
class Lazy:
    def __init__(self, problem, rng, alpha=0.5):
        self.state = {}
    act = learn = end_trial = lambda *args: None

class Forgetful(Lazy):
    def __init__(self, problem, rng):
        self.q = [0.0]
    act = lambda *args: 0

class Sloppy(Lazy):
    act = lambda *args: 0
    def learn(self, transition):
        self.state["epsilon"] = 0.5
"""


@pytest.mark.parametrize(
    ("arguments", "saying"),
    [
        ("own:Lazy", "None is not an action"),
        ("own:Lasy", "Did you mean 'Lazy'?"),
        ("own:Lazy --set controller.alpha=nan", "finite"),
        ("own:Lazy --set controller.alpha=abc", "valid number"),
        ("own:Lazy --set controller.alfa=1", "Did you mean 'alpha'?"),
        ("own:Forgetful", "Keep it in self.state"),
        ("own:Sloppy", "Keep it in self.state"),
    ],
)
def test_a_faulty_controller_is_caught_before_the_port_is_opened(refused, arguments, saying):
    Path("own.py").write_text(OWN)
    on_a_robot = ("pusher-pioneer", "--port", "./ttyMissing", "--controller")
    refused("train", *on_a_robot, *arguments.split(), saying=saying)
