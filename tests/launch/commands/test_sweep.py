"""Sweeps: the same numbers wherever they run, whatever is lost on the way."""

import csv
import json
import os
import select
import sys
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
from distributed import LocalCluster
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from trundle.launch import Launch, sweep, train
from trundle.launch.commands.sweeps import api, workers
from trundle.launch.commands.sweeps.grid import read_grid, typed
from trundle.launch.commands.sweeps.ranking import Standing, ranked

pytestmark = pytest.mark.usefixtures("uncompiled")

VARY = {"controller": ["q", "certainty-equivalent"], "train.trial_steps": [50, 100]}
SHORT = {"seeds": 2, "steps": 200, "trials": 2}
OWN = """
import os, pathlib, time

class Own:
    def __init__(self, problem, rng, move: int = 0, note: str = ""):
        self.state, self.move, self.note = {}, move, note

    def act(self, observation, explore):
        if self.note == "die once" and not os.path.exists(MARK):
            pathlib.Path(MARK).touch()
            os._exit(1)
        if self.note == "hang":
            with open("alive", "wb"):
                time.sleep(100)
        if self.note.startswith("="):
            raise ValueError(self.note)
        return self.move

    def learn(self, transition): pass
    def end_trial(self, ending): pass
"""


@pytest.fixture
def here(monkeypatch):
    """Carry runs out in this process, where starting workers is not the point."""
    done = []

    def carry_out(runs):
        for run in runs:
            done.append(run)
            yield run, run.order.carry_out(run.seed)

    monkeypatch.setattr(api, "crew", lambda *where: nullcontext(carry_out))
    return done


@pytest.fixture
def own(request, monkeypatch):
    module = f"own_{abs(hash(request.node.name))}"
    Path(f"{module}.py").write_text(f"MARK = {str(Path('died').resolve())!r}\n{OWN}")
    monkeypatch.setattr(sys, "path", [*sys.path])
    return Launch("stumpy", controller=f"{module}:Own")


def scores(done):
    return [(one.settings, one.scores) for one in done.ranking]


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_it_ranks_what_train_would_score_and_a_cluster_agrees(here, monkeypatch):
    local = sweep("stumpy", VARY, **SHORT)
    best = local.ranking[0]
    alone = train(Launch("stumpy", settings=best.settings), steps=200, trials=2, seed=1, out=None)
    assert best.scores[1] == alone.score
    assert best.settings["controller.name"] == "certainty-equivalent"
    assert len(table(local.folder / "runs.csv")) == 8
    assert [row["rank"] for row in table(local.folder / "ranking.csv")] == list("1234")
    assert (local.folder / "sweep.png").read_bytes().startswith(b"\x89PNG")
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    monkeypatch.setattr(api, "crew", workers.crew)
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **options) as cluster:
        remote = sweep("stumpy", VARY, scheduler=cluster.scheduler_address, **SHORT)
    assert scores(remote) == scores(local)


def test_it_survives_a_worker_that_dies_and_sends_workers_a_users_class(own, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    done = sweep(own, {"controller.note": ["", "die once"]}, workers=1, **SHORT)
    assert Path("died").exists()
    first, second = done.ranking
    assert first.scores == second.scores
    assert not first.failed


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="it watches the worker through a FIFO")
def test_a_killed_sweep_leaves_no_worker(own, spawn, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    os.mkfifo("alive")
    options = "--controller", own.controller, "--set", "controller.note=hang", "--workers", 1
    process = spawn("sweep", "stumpy", *options)
    with Path("alive").open("rb") as alive:
        process.kill()
        assert select.select([alive], [], [], 60)[0]  # Its only writer has gone.


def test_of_equal_scores_the_soonest_solved_ranks_first():
    runs = [[{"seed": 0, "score": 9, "solved_at_trial": trial}] for trial in (None, 50, 20)]
    ranking = ranked([Standing({}, each) for each in runs], lower_is_better=False)
    assert [one.solved_at for one in ranking] == [[20], [50], []]


def test_a_resumed_sweep_does_only_what_is_missing(here, trundle):
    whole = sweep("stumpy", {"controller.gamma": np.array([0.5, 0.9])}, **SHORT)
    ledger = whole.folder / "ledger.jsonl"
    ledger.write_bytes(ledger.read_bytes()[:-40])  # As a kill would leave it.
    here.clear()
    done = trundle("sweep", "stumpy", "--resume", whole.folder, "--json")
    assert len(here) == 1
    assert json.loads(done.stdout) == whole.summary()
    sweep("stumpy", resume=whole.folder, seeds=3)
    assert len(here) == 3
    assert trundle("sweep", "cartpole", "--resume", whole.folder).returncode == 2


def test_a_run_that_fails_costs_its_own_row_and_its_text_stays_text(here, own):
    done = sweep(own, {"controller.note": ["=1+1", "fine"]}, **SHORT)
    assert [one.failed for one in done.ranking] == [0, 2]
    last = table(done.folder / "runs.csv")[-1]
    assert scores(sweep("stumpy", resume=done.folder, trust=True)) == scores(done)
    assert scores(sweep(own, resume=done.folder)) == scores(done)  # Naming it again is trust too.
    assert (last["controller.note"], last["error"]) == ("'=1+1", "ValueError: =1+1")


@pytest.mark.parametrize(
    "options",
    [
        {"controller": "marker:Own"},
        {"settings": {"task.name": "marker:Task"}},
        {"settings": {"rig": "marker:Rig"}},
        {"vary": {"controller.name": ["q", "marker:Own"]}},
        {"settings": {"task": 0}, "vary": {"task.name": ["marker:Task"]}},
    ],
)
def test_a_resumed_folder_alone_imports_nothing(trundle, here, options):
    Path("marker.py").write_text("open('imported', 'w').close()")
    Path("sweep.json").write_text(json.dumps({"launch": "stumpy", **options}))
    done = trundle("sweep", "stumpy", "--resume", ".")
    assert (done.returncode, "--trust" in done.stderr) == (2, True), done.stderr
    assert not Path("imported").exists()


def test_a_missing_dask_is_named_before_a_folder_is_made(trundle, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = trundle("sweep", "stumpy", "--scheduler", "tcp://127.0.0.1:1")
    assert (done.returncode, 'pip install ".[dask]"' in done.stderr) == (2, True)
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("--port ./tty", "real port"),
        ("--vary controller.gamma=0.5,7", "controller.gamma = 7"),
        ("--vary controller.gamma=0,05", "decimal comma"),
        ("--vary controller.gamma=0,5", "Write 0.5"),
        ("--vary rig=stumpy,pusher", "different rigs"),
        ("--vary train.trial_steps=5,5.0", "the same"),
        ("--vary controller.gama=0.1,0.2", "Did you mean 'gamma'"),
        ("--vary train.steps=1,2 --steps 3", "both varied and fixed"),
        ("--vary train.steps", "KEY=A,B"),
        ("--vary train.steps=1,2 --seeds 60000", "may have 100,000"),
        ("--resume nowhere", "sweep.json"),
    ],
)
def test_bad_input_is_refused_before_any_run(trundle, here, options, named):
    done = trundle("sweep", "stumpy-arduino", *options.split())
    assert (done.returncode, here) == (2, [])
    assert named in done.stderr
    assert not Path("runs").exists()


NUMBERS = st.floats(-1e6, 1e6) | st.integers(1, 999)


@given(st.lists(NUMBERS | st.lists(NUMBERS, min_size=2, max_size=2), min_size=2, max_size=5))
def test_values_are_read_as_they_are_typed(values):
    assert read_grid([f"a.b={','.join(map(typed, values))}"]) == {"a.b": values}


@pytest.mark.parametrize("gap", [0.0, 0.3, 3.0])
def test_intervals_and_ties_agree_with_scipy(gap):
    ours, theirs = np.random.default_rng(0).normal([[gap], [0]], size=(2, 12))
    standings = [
        Standing({}, [{"seed": seed, "score": score} for seed, score in enumerate(samples)])
        for samples in (ours, theirs)
    ]
    expected = stats.ttest_1samp(ours, 0).confidence_interval()
    assert standings[0].interval == pytest.approx(expected)
    best, second = ranked(standings, lower_is_better=True)
    assert best.score == pytest.approx(min(ours.mean(), theirs.mean()))
    assert second.tied_with_best == (stats.ttest_rel(ours, theirs).pvalue > 0.05)
