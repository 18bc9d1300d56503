import errno
import json
import os
import shutil
import time
import tomllib
from pathlib import Path
from threading import Event

import numpy as np
import pytest
from mcap.reader import make_reader
from safetensors.numpy import load_file

from trundle.launch import Launch, export, load_policy, read_log, replay, run, train
from trundle.launch.config.config import configure
from trundle.launch.running import recorder
from trundle.launch.storage import step_log, version
from trundle.launch.storage.checkpoint import Checkpoint, load_checkpoint
from trundle.launch.storage.policy import Policy
from trundle.robot import InputError

MOCK = Launch("pusher", "mock", settings={"mock.cues": [{"gates": "...NN...", "bump": True}]})
STORED = Path(__file__).parents[1] / "stored"


def test_a_run_folder_holds_what_other_tools_can_read(with_reports):
    result = train(MOCK, steps=150, trials=1)
    folder = result.run_dir
    assert load_file(result.policy)["q"].any()
    assert configure(Launch(folder / "launch.toml")).as_table() == tomllib.loads(
        (folder / "launch.toml").read_text()
    )
    rows = np.genfromtxt(folder / "trials.csv", delimiter=",", names=True)
    assert rows["steps"].tolist() == [100, 50]
    assert json.loads((folder / "result.json").read_text())["score"] == result.score
    assert (folder / "curve.png").read_bytes().startswith(b"\x89PNG")
    with (folder / "steps.mcap").open("rb") as file:
        steps = [json.loads(m.data) for *_, m in make_reader(file).iter_messages("step")]
    assert [step["step"] for step in steps] == list(range(1, 151))
    assert sum(step["reward"] for step in steps) == rows["reward"].sum() > 0
    assert steps[0]["behaviour"] == "pusher"
    assert steps[0]["requested"] == steps[0]["applied"] == steps[0]["reading"]["action"]


def test_files_of_format_1_still_open():
    assert run("pusher", policy=STORED / "format-1", out=None).score > 1
    assert train("pusher", resume=STORED / "format-1", steps=50, trials=0).steps == 300


@pytest.mark.parametrize(
    ("name", "kind", "opening"),
    [
        ("policy.safetensors", "policy", load_policy),
        ("checkpoint.safetensors", "checkpoint", lambda run: train(MOCK, resume=run, steps=1)),
        ("steps.mcap", "step log", lambda run: list(read_log(run / "steps.mcap"))),
        ("steps.mcap", "step log", export),
        ("format.json", "run folder", lambda run: train(MOCK, resume=run, steps=1)),
        ("format.json", "run folder", replay),
    ],
)
def test_a_newer_format_is_refused_by_name(monkeypatch, name, kind, opening):
    folder = train(MOCK, steps=1, trials=0).run_dir
    shutil.copy(folder / "checkpoint.safetensors", folder / "checkpoint.previous.safetensors")
    with monkeypatch.context() as future:
        future.setattr(version, "FORMAT_VERSION", 2)
        future.setattr("trundle.launch.storage.files._checksum", lambda *args: "of another kind")
        shutil.copy(train(MOCK, steps=1, trials=0).run_dir / name, folder)
    with pytest.raises(
        InputError, match=rf"is a {kind} of format version 2, .* Upgrade Trundle\.$"
    ):
        opening(folder)


def test_transposed_and_scalar_arrays_come_back_as_they_were():
    arrays = {"view": np.arange(6.0).reshape(2, 3).T, "count": np.array(3), "none": np.zeros(0)}
    Policy("q", {}, {}, arrays).save("p.safetensors")
    loaded = load_policy("p.safetensors").arrays
    assert {k: v.tolist() for k, v in loaded.items()} == {k: v.tolist() for k, v in arrays.items()}


def test_runs_that_start_in_the_same_second_get_their_own_folders(monkeypatch):
    monkeypatch.setattr(time, "strftime", lambda pattern: "20270101-000000")
    assert len({run(MOCK, steps=1).run_dir for _ in range(3)}) == 3


def test_a_jump_of_the_date_neither_reorders_the_log_nor_upsets_the_run(monkeypatch):
    hours = iter(np.tile([1, -1], 10_000).tolist())
    now_ns = time.time_ns()
    monkeypatch.setattr(time, "time_ns", lambda: now_ns + next(hours) * 3600 * 10**9)
    monkeypatch.setattr(time, "time", lambda: time.time_ns() / 1e9)
    result = run(MOCK, steps=20)
    with (result.run_dir / "steps.mcap").open("rb") as file:
        in_time_order = [json.loads(m.data) for *_, m in make_reader(file).iter_messages("step")]
    assert [step["step"] for step in in_time_order] == list(range(1, 21))
    assert result.health["overruns"] == 0


def checkpoint(number):
    return Checkpoint({"n": np.array([number])}, {})


@pytest.mark.parametrize("stage", ["fsync", "first rename", "second rename"])
def test_a_kill_at_any_stage_of_a_save_leaves_a_checkpoint(monkeypatch, stage):
    checkpoint(1).save(Path())
    renames = iter(["first rename", "second rename"])
    rename = os.replace

    def die_at(name):
        if name == stage:
            raise SystemExit

    monkeypatch.setattr(os, "fsync", lambda _: die_at("fsync"))
    monkeypatch.setattr(os, "replace", lambda *paths: die_at(next(renames)) or rename(*paths))
    with pytest.raises(SystemExit):
        checkpoint(2).save(Path())
    assert load_checkpoint(Path(), print).arrays["n"] == 1


def disk_full(*args):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_full_disk_keeps_the_old_checkpoint(monkeypatch):
    checkpoint(1).save(Path())
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(InputError, match="No space"):
        checkpoint(2).save(Path())
    assert [path.name for path in Path().iterdir()] == ["checkpoint.safetensors"]
    assert load_checkpoint(Path(), print).arrays["n"] == 1


def test_a_damaged_checkpoint_falls_back_to_the_one_before_and_says_so():
    for number in (1, 2):
        checkpoint(number).save(Path())
    os.truncate("checkpoint.safetensors", 20)
    said = []
    assert load_checkpoint(Path(), said.append).arrays["n"] == 1
    assert "previous" in said[0]


def test_a_slow_disk_holds_up_no_step(monkeypatch):
    monkeypatch.setattr(recorder, "CHECKPOINT_PERIOD_S", 0)
    last_step, save, waited = Event(), Checkpoint.save, []

    class Counting:
        def __init__(self, problem, rng):
            self.steps, self.state = 0, {}

        def act(self, observation, explore):
            self.steps += 1
            if self.steps == 50:
                last_step.set()
            return 0

        learn = end_trial = lambda *args: None

    def stalled_save(self, folder):
        waited.append((self.about["steps"], last_step.wait(20)))
        save(self, folder)

    monkeypatch.setattr(Checkpoint, "save", stalled_save)
    train(Launch("pusher", "mock", controller=Counting), steps=50, trials=0)
    assert (waited[0], waited[-1]) == ((1, True), (50, True))


def test_a_failing_log_is_reported_and_the_policy_still_saved(monkeypatch, capsys):
    monkeypatch.setattr(step_log.Writer, "add_message", disk_full)
    assert load_policy(train(MOCK, steps=5, trials=0).policy).arrays["updates"].any()
    assert "No space" in capsys.readouterr().err


def test_the_log_stops_at_its_limit(monkeypatch, capsys):
    monkeypatch.setattr(step_log, "MOST_BYTES", 1)
    assert train(MOCK, steps=5, trials=0).steps == 5
    assert "stopped at 1 bytes" in capsys.readouterr().err


def test_the_log_of_a_killed_run_reads_as_far_as_it_is_whole(spawn, wait_until):
    command = "run cartpole --backend mock --steps 1000000000 --realtime"
    process = spawn(*command.split(), env=os.environ | {"NUMBA_DISABLE_JIT": "1"})

    def steps(path):
        return [message["step"] for topic, message in read_log(path) if topic == "step"]

    wait_until(lambda: any(len(steps(log)) > 40 for log in Path().glob("runs/*/steps.mcap")))
    process.kill()
    process.wait()
    (log,) = Path().glob("runs/*/steps.mcap")
    whole = steps(log)
    assert whole == list(range(1, len(whole) + 1))
    for size in range(log.stat().st_size, 0, -7):
        os.truncate(log, size)
        torn = steps(log)
        assert torn == whole[: len(torn)]


def test_a_run_resumes_on_another_backend_from_any_folder():
    shutil.move(train("pusher", steps=150, trials=0).run_dir, "moved")
    resumed = train(Launch("moved/launch.toml", "mock"), resume="moved", steps=30, trials=0)
    assert resumed.history["steps"].tolist() == [100, 50, 30]
