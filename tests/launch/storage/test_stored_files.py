"""Files that earlier releases wrote. They are never regenerated: a change needs a migration.

format-1-layouts.json has the settings and the arrays' names and shapes of each shipped launch file,
of two Gymnasium environments, and of each built-in controller in each of its forms.
format-1-runs.zip has whole run folders.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import tomli_w
from mcap.reader import make_reader
from safetensors.numpy import load_file

from trundle.launch import Launch, Operator, load_policy, read_log, replay, report, run, train
from trundle.launch.config.config import configure
from trundle.launch.loop.runner import Runner
from trundle.launch.loop.tally import tally
from trundle.launch.storage.checkpoint import Checkpoint
from trundle.launch.storage.policy import Policy
from trundle.launch.storage.timing import Timing
from trundle.launch.wiring.agent import build_agent

pytestmark = pytest.mark.usefixtures("uncompiled")

STORED = Path(__file__).parents[1] / "stored"
LAYOUTS = json.loads((STORED / "format-1-layouts.json").read_text())
RUNS = {
    "format-1": {},
    "cartpole-delayed": {},
    "gridworld": {},
    "stumpy-guarded": {},  # After one verdict, and within the next check.
    "cartpole-bullet": {"backend": "mock"},
    "pusher-emulated": {"backend": "mock"},
    "stumpy-mock": {"backend": "mock"},
}
LOGGED = {"cartpole-bullet": 25, "pusher-emulated": 10, "stumpy-mock": 10}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(STORED / "format-1-runs.zip", folder)
    shutil.copytree(STORED / "format-1", folder / "format-1")
    return folder


def zeros(layout):
    kinds = {name: text.partition("[") for name, text in layout.items()}
    return {name: np.zeros(json.loads(f"[{n}"), dtype) for name, (dtype, _, n) in kinds.items()}


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_controllers_settings_and_arrays_still_fit(name):
    launch, rng = LAYOUTS[name], np.random.default_rng(0)
    for stored in launch["controllers"]:
        settings = dict(stored["settings"])
        Path("launch.toml").write_text(tomli_w.dumps(launch["settings"] | {"controller": settings}))
        about = settings.pop("name"), settings, launch["meaning"]
        policy = Policy(*about, zeros(stored["policy"]), about[0], Timing(**launch["timing"]))
        config = configure(Launch("launch.toml"), policy)
        agent, counts = build_agent(config, rng), tally(len(config.rig.measures), rows=2)
        policy.teach(agent.controller)
        owners = {
            "task": agent.task,
            "controller": agent.controller,
            "tally": counts,
            "examiner": config.rig.examiner(agent, counts.open_row),
            "world": config.rig.training_model(rng),
        }
        arrays = zeros(launch["checkpoint"] | stored["checkpoint"])
        Checkpoint(arrays, {}, about[0]).restore(owners, {})


class Leaving(Operator):
    """Ends the run before its first step, so that it saves just what it loaded."""

    def allows(self):
        return None


def assert_kept(old, new, but=()):
    before, after = load_file(old), load_file(new)
    for name in before:
        if not name.startswith(but):
            np.testing.assert_array_equal(after[name], before[name], name, strict=True)


@pytest.mark.parametrize("name", RUNS)
def test_a_run_is_resumed_with_every_array(runs, name, monkeypatch):
    old, options = runs / name, {"trials": 0, "report": False}
    launch = Launch(old / "launch.toml", **RUNS[name])
    with monkeypatch.context() as patch:
        patch.setattr(Runner, "interrupt_trial", lambda runner: None)  # It would clear traces.
        new = train(launch, resume=old, steps=1, operator=Leaving(), **options)
    # The oldest is from before worlds had flaws, so it goes on in a new trial of today's world.
    left = ("world.",) if name == "format-1" else ()
    assert_kept(old / "checkpoint.safetensors", new.run_dir / "checkpoint.safetensors", left)
    assert train(launch, resume=old, steps=5, out=None, **options).steps == new.steps + 5


def stated(meaning):
    """A null means what a missing key does."""
    return {key: value for key, value in meaning.items() if value is not None}


@pytest.mark.parametrize("name", RUNS)
def test_a_policy_is_loaded_with_every_array(runs, name):
    old = runs / name / "policy.safetensors"
    launch = Launch(old.with_name("launch.toml"))
    run(launch, policy=old, steps=1, out=None).learned.save("again.safetensors")
    assert_kept(old, "again.safetensors")
    assert stated(load_policy(old).meaning) == stated(load_policy("again.safetensors").meaning)


def test_the_manuals_own_reader_verifies_the_files(runs):
    manual = (STORED.parents[2] / "docs" / "storage.md").read_text(encoding="utf-8")
    names = {}
    exec(manual.partition("```python")[2].partition("```")[0], names)
    for kind in ("policy", "checkpoint"):
        header, _ = names["read"](runs / "gridworld" / f"{kind}.safetensors")
        assert header["kind"] == kind


def test_a_guarded_run_keeps_its_verdicts(runs):
    old = runs / "stumpy-guarded"
    was = json.loads((old / "result.json").read_text())["guard"]
    new = train("stumpy", resume=old, steps=1, trials=0, report=False, operator=Leaving())
    assert new.summary()["guard"] == was
    assert_kept(old / "policy.safetensors", new.policy)


@pytest.mark.parametrize("name", LOGGED)
def test_a_log_is_read_to_its_last_message_and_replayed(runs, name):
    log = runs / name / "steps.mcap"
    with log.open("rb") as file:
        messages = [(c.topic, json.loads(m.data)) for _, c, m in make_reader(file).iter_messages()]
    assert list(read_log(log)) == messages
    done = replay(runs / name)
    assert (done.difference, done.steps[log]) == (None, LOGGED[name])


def test_a_log_without_a_header_is_read_to_its_last_message():
    with (STORED / "format-1.mcap").open("rb") as file:
        messages = [(c.topic, json.loads(m.data)) for _, c, m in make_reader(file).iter_messages()]
    assert list(read_log(STORED / "format-1.mcap")) == messages
    assert len(messages) == 7


def test_a_guarded_run_with_a_log_is_reported_on(runs):
    page = report(runs / "pusher-emulated", out="page.html").read_text(encoding="utf-8")
    assert "saved the deployed policy" in page


def test_an_older_run_lacks_what_was_added_since_and_a_new_one_has_it(runs):
    old = runs / "pusher-emulated" / "launch.toml"
    blind = {"world.sonar_blind_m": 0.2}
    stored = configure(Launch(old, settings=blind), None, old)
    fresh = configure(Launch("pusher", settings=blind))
    assert (stored.controller.settings.forward_value, stored.task.settings.hold_near) == (0, False)
    assert fresh.controller.settings.forward_value > 0
    assert fresh.task.settings.hold_near
    assert not configure(
        Launch(old, settings=blind), load_policy(old.parent)
    ).task.settings.hold_near
