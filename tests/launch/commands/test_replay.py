import csv
import json
import math
import os
import shutil
import sys
from functools import partial
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcap.reader import make_reader

from trundle.launch import (
    Launch,
    Operator,
    export,
    load_policy,
    read_log,
    replay,
    run,
    teleop,
    train,
)
from trundle.launch.config.config import configure
from trundle.launch.running import recorder
from trundle.launch.storage import step_log
from trundle.launch.storage.log_reader import read_header, read_timed
from trundle.launch.storage.messages import Messages
from trundle.launch.storage.step_log import StepLog
from trundle.robot import InputError
from trundle.robot.pusher import PusherRobot, Reading

pytestmark = pytest.mark.usefixtures("uncompiled")

CUES = [{"gates": "...NN...", "bump": True}] * 3 + [{"gates": "F..F...N"}, {"stuck": True}, {}]
PUSHER = Launch("pusher", "mock", None, "q", {"mock.cues": CUES, "train.trial_steps": 15})
MESSAGES = Messages(configure(PUSHER).rig)
STORED = Path(__file__).parents[1] / "stored"


def trained(launch=PUSHER, **options):
    return train(launch, **{"steps": 40, "trials": 0, "report": False} | options)


def reproduced(folder):
    done = replay(folder)
    assert done.difference is None
    return list(done.steps.values())


def rewrite(folder, change):
    """Write a run's log again, as `change` leaves its list of messages."""
    log = folder / "steps.mcap"
    header, messages = read_header(log), list(read_log(log))
    change(messages)
    log.unlink()
    writer = StepLog(log, print, configure(PUSHER).rig, header)
    for topic, message in messages:
        writer.add(topic, message)
    writer.close()


def step(messages, number):
    return next(m for topic, m in messages if topic == "step" and m["step"] == number)


@pytest.mark.parametrize(
    "launch",
    [
        PUSHER,
        Launch("cartpole", "bullet", settings={"train.trial_steps": 30, "world.delay_s": 0.02}),
        Launch("stumpy-arduino", port="emulator", settings={"train.trial_steps": 3}),
    ],
    ids=lambda launch: launch.file,
)
def test_training_and_scoring_are_reproduced_and_fit_their_schemas(launch):
    steps = 3 * launch.settings["train.trial_steps"]
    folder = trained(launch, steps=steps, trials=1, seed=3).run_dir
    assert reproduced(folder)[0] == steps
    assert len(reproduced(folder)) == 2
    with (folder / "steps.mcap").open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        for schema, _, message in reader.iter_messages():
            assert schema.encoding == "jsonschema"
            validator = jsonschema.Draft202012Validator(json.loads(schema.data))
            validator.validate(json.loads(message.data))
            assert not validator.is_valid({"trial": 1, "step": 1})


def test_a_run_folder_needs_nothing_that_the_run_began_from():
    first = trained()
    later = [
        trained(start_from=first.policy),
        trained(start_from=first.policy, guard=False),
        trained(resume=first.run_dir),
        run(PUSHER, policy=first.policy, steps=40, report=False),
    ]
    later.append(trained(resume=later[0].run_dir))
    shutil.rmtree(first.run_dir)
    for number, result in enumerate(later):
        assert reproduced(result.run_dir.rename(f"moved {number}")) == [40]


class Resuming(Operator):
    def __init__(self, idle_at=None):
        super().__init__()
        self.calls, self.idle_at = 0, idle_at

    def allows(self):
        self.calls += 1
        return int(self.calls != self.idle_at)

    def resumes(self):
        return True


@pytest.mark.parametrize(
    ("method", "call"), [("_step", 1), ("_step", 8), ("_step", 16), ("_reset", 2), ("_idle", 2)]
)
def test_a_pause_is_reproduced_wherever_it_falls(monkeypatch, method, call):
    work, calls = getattr(PusherRobot, method), []

    def halting(robot, *args):
        calls.append(args)
        if len(calls) == call:
            robot.halt()
            robot._check_not_halted()
        return work(robot, *args)

    monkeypatch.setattr("trundle.launch.running.stage._rehearse", lambda job: None)
    monkeypatch.setattr(PusherRobot, method, halting)
    folder = trained(operator=Resuming(idle_at=5)).run_dir
    assert [m["kind"] for _, m in read_log(folder / "steps.mcap") if "kind" in m] == [
        "pause",
        "stop",
    ]
    assert reproduced(folder) == [40]


@pytest.mark.parametrize(
    ("key", "named"), [("requested", "the action"), ("reward", "reward"), ("trial", "trial")]
)
def test_the_first_difference_is_named_and_fails_the_command(trundle, key, named):
    def change(messages):
        for number in (17, 30):
            step(messages, number)[key] = (step(messages, number)[key] + 1) % 5

    folder = trained().run_dir
    rewrite(folder, change)
    done = trundle("replay", folder, "--json")
    assert (done.returncode, json.loads(done.stdout)["steps"]) == (1, 16)
    assert f"differs at step 17: {named} was" in done.stderr


@pytest.mark.parametrize(
    "change", ["--seed=1", "--set=controller.epsilon=1", "--set=train.trial_steps=14"]
)
def test_another_controller_than_the_one_that_ran_differs(trundle, change):
    folder = trained().run_dir
    assert trundle("replay", folder).returncode == 0
    assert trundle("replay", folder, change).returncode == 1


def test_a_learner_fed_its_own_log_learns_the_same_values():
    result = trained()
    again = replay(
        result.run_dir, learn=True, seed=99
    )  # Left to itself, it would choose otherwise.
    assert result.learned.arrays["q"].any()
    assert np.array_equal(load_policy(again.trained.policy).arrays["q"], result.learned.arrays["q"])


def test_another_learner_learns_from_driving_by_hand(trundle):
    keys = iter("wwwdwq")
    folder = teleop(Launch("pusher", "mock", settings={"mock.cues": CUES}), keys.__next__).run_dir
    assert "a person drove" in trundle("replay", folder).stderr
    done = trundle(
        "replay", folder, "--controller", "monolithic", "--set=controller.hamming=false", "--json"
    )
    (result,) = json.loads(done.stdout)["runs"]
    assert load_policy(result["policy"]).arrays["updates"].sum(axis=0).tolist() == [4, 0, 1, 0, 0]


def test_a_killed_run_is_replayed_and_has_its_trials(monkeypatch):
    monkeypatch.setattr(recorder, "CHECKPOINT_PERIOD_S", 0)
    monkeypatch.setattr(step_log, "FLUSH_PERIOD_S", 0.001)

    class Killer(Resuming):
        def allows(self):
            """Copy the folder as a kill would leave it, once it has come far enough."""
            (folder,) = Path("runs").iterdir()
            summary = folder / "result.json"
            if not (summary.exists() and json.loads(summary.read_text())["trials"]):
                return 1
            if not any(topic == "step" for topic, _ in read_log(folder / "steps.mcap")):
                return 1
            Path("killed").mkdir()
            for name in ("launch.toml", "steps.mcap", "trials.csv", "result.json"):
                shutil.copy(folder / name, "killed")
            return None

    trained(steps=10**6, operator=Killer())
    summary = json.loads(Path("killed/result.json").read_text())
    assert summary["unfinished"]
    assert summary["health"]["ticks"] > 0
    assert len(Path("killed/trials.csv").read_text().splitlines()) > summary["trials"]
    with Path("killed/steps.mcap").open("ab") as file:
        file.write(b"\x06\xff\x01")  # The start of a chunk.
    done = replay("killed")
    assert (done.unfinished, done.difference) == (True, None)
    assert done.summary()["steps"] > 0


MINE = """
from pathlib import Path

Path("imported from " + Path(__file__).parent.name).touch()

class Mine:
    def __init__(self, problem, rng):
        self.state = {}

    act = learn = end_trial = lambda *args: 0
"""


def test_a_run_folder_imports_code_only_if_it_is_trusted(trundle, monkeypatch):
    Path("theirs.py").write_text(MINE)
    folder = trained(Launch("pusher", "mock", controller="theirs:Mine"), steps=3).run_dir
    trained_again = trained(Launch(folder / "launch.toml", "mock"), steps=3)
    folder = trained_again.run_dir.rename("received")
    shutil.rmtree("runs")  # So the folder's own launch file is the only one.
    Path("theirs.py").rename(folder / "theirs.py")
    monkeypatch.delitem(sys.modules, "theirs")
    refused = trundle("replay", folder)
    assert (refused.returncode, "theirs:Mine" in refused.stderr) == (2, True)
    assert "--trust" in refused.stderr
    assert trundle("replay", folder, "--controller", "q").returncode == 0  # It needs no class.
    assert "cannot import" in trundle("replay", folder, "--controller", "theirs:Mine").stderr
    assert not Path("imported from received").exists()
    assert trundle("replay", folder, "--trust").returncode == 0
    assert Path("imported from received").exists()


def flip_a_bit(folder):
    data = bytearray((folder / "steps.mcap").read_bytes())
    data[data.index(b"zstd") + 100] ^= 1
    (folder / "steps.mcap").write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (shutil.rmtree, "no run folder"),
        (lambda folder: (folder / "steps.mcap").unlink(), "has no step log"),
        (lambda folder: (folder / "launch.toml").unlink(), "without its run's launch.toml"),
        (lambda folder: (folder / "launch.toml").write_text('rig = "stumpy"'), "not a log of a"),
        (lambda folder: (folder / "steps.mcap").write_text("trial,step\n1,1\n"), "not a step log"),
        (lambda folder: os.truncate(folder / "steps.mcap", 0), "holds no decision"),
        (lambda folder: shutil.copy(STORED / "format-1.mcap", folder / "steps.mcap"), "older"),
        (lambda folder: rewrite(folder, lambda messages: messages.pop(5)), "lacks what came after"),
        (flip_a_bit, "damaged"),
    ],
)
def test_what_cannot_be_replayed_is_refused_with_the_reason(trundle, spoil, reason):
    folder = trained(steps=10).run_dir
    spoil(folder)
    done = trundle("replay", folder)
    assert done.returncode == 2
    assert reason in done.stderr


def test_a_controller_that_cannot_learn_from_a_log_is_refused():
    folder = trained(Launch("cartpole", "mock"), steps=3).run_dir
    for name, reason in (("random", "learns nothing"), ("genetic", "tried itself")):
        with pytest.raises(InputError, match=reason):
            replay(folder, controller=name)


@given(st.tuples(*[st.floats(min_value=0)] * 8), st.floats(allow_nan=False, allow_infinity=False))
def test_every_float_of_a_reading_survives_the_log(ranges_m, travel_m):
    reading = Reading(ranges_m, 0, 0, False, False, 0, travel_m)
    logged = json.loads(step_log._json(reading._asdict()), parse_constant=pytest.fail)
    assert repr(MESSAGES.reading(logged)) == repr(reading)


def test_the_end_of_a_log_can_be_read_alone(monkeypatch):
    monkeypatch.setattr(step_log, "Writer", partial(step_log.Writer, chunk_size=2000))
    log = trained().run_dir / "steps.mcap"
    whole, end = list(read_timed(log)), list(read_timed(log, last_bytes=3000))
    assert 0 < len(end) < len(whole) / 2
    assert end == whole[-len(end) :]


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_an_export_has_a_row_for_each_decision_and_keeps_text_as_text(monkeypatch):
    monkeypatch.setattr("trundle.launch.commands.replaying.csv_export.ROWS_HELD", 15)

    def change(messages):
        step(messages, 1).update(behaviour="=1+1", reward=-0.1 - 0.2)
        messages[-1][1]["detail"] = '@é, "quoted"\nand more'

    folder = trained().run_dir
    rewrite(folder, change)
    steps, events = map(rows_of, export(folder))
    assert [int(row["step"]) for row in steps] == list(range(1, 41))
    assert (steps[0]["behaviour"], float(steps[0]["reward"])) == ("'=1+1", -0.1 - 0.2)
    assert steps[0]["reading.ranges_m.0"] == ""
    assert math.isfinite(float(steps[0]["reading.ranges_m.3"]))
    assert events[-1]["detail"] == '\'@é, "quoted"\nand more'


def test_an_export_overwrites_nothing(trundle):
    folder = trained(steps=3).run_dir
    assert [trundle("export", folder).returncode for _ in range(2)] == [0, 0]
    Path("mine.csv").write_text("mine")
    assert "exists" in trundle("export", folder, "--out", "mine.csv").stderr
    assert Path("mine.csv").read_text() == "mine"
    assert not Path("mine-events.csv").exists()
