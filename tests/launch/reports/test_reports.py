"""A run's report: what it shows, what it survives, and what it never imports."""

import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from trundle.drivers.mock.stumpy import MockStumpy
from trundle.launch import Launch, report, run, train
from trundle.launch.reports import api, baselines, charts, reels
from trundle.launch.reports.curves import curves
from trundle.launch.reports.saved import read_run
from trundle.launch.rigs.stumpy.rig import StumpyRig
from trundle.robot import kernel
from trundle.robot.errors import LinkLost

MINE = """
import numpy as np

class Mine:
    def __init__(self, problem, rng, note: str = ""):
        self.state = {"n": np.zeros(1)}
    def act(self, observation, explore):
        return 0
    def learn(self, transition):
        pass
    def end_trial(self, ending):
        pass
    def appraise(self, observation, explore):
        return None, "</script><b>mine</b>"
"""


@pytest.fixture(autouse=True)
def _quick_reports(monkeypatch, uncompiled, with_reports):
    monkeypatch.setattr(charts, "DPI", 30)
    monkeypatch.setattr(StumpyRig, "scored_trials", 3)
    monkeypatch.setattr(reels, "LEAST_FRAMES", 20)
    monkeypatch.setattr(reels, "FILM_S", 0)


def trained(launch="stumpy", steps=20, trials=0, **options):
    launch = Launch(launch, controller="q") if isinstance(launch, str) else launch
    return train(launch, steps=steps, trials=trials, report=False, **options).run_dir


def text_of(path):
    return Path(path).read_text(encoding="utf-8")


def sections(page):
    return set(re.findall(r'<section id="(\w+)"', page))


def reels_of(page):
    return json.loads(re.search(r'id="reels".*?>(.*?)</script>', page)[1])["reels"]


def test_later_seeds_get_the_curve_and_their_details_on_request(runs_of, monkeypatch):
    monkeypatch.setattr(api, "MOST_DETAILED", 0)
    (each,) = runs_of("train", "stumpy", "--controller", "q", "--steps", 20, "--trials", 0)
    page = text_of(Path(each["run_dir"], "report.html"))
    assert (sections(page), "on its folder" in page) == ({"curve", "settings"}, True)
    assert sections(text_of(report(each["run_dir"]))) >= {"replay", "learned"}


def test_each_seeds_report_has_them_all_and_the_measured_baselines(runs_of):
    runs = runs_of(
        "train", "stumpy", "--controller", "q", "--steps", 1500, "--trials", 1, "--seeds", 2
    )
    random = run(Launch("stumpy", controller="random"), out=None).outcomes["score"]
    for each in runs:
        page = text_of(Path(each["run_dir"], "report.html"))
        assert sections(page) == {"curve", "replay", "learned", "unvisited", "settings"}
        assert "over 2 runs" in page
        assert not re.search(r'(src|href)="(?!data:)|url\(|@import', page)
        before, after = reels_of(page)
        assert before["frames"][0]["marks"] == after["frames"][0]["marks"]  # The same start.
        assert not any(before["frames"][0]["values"])
        assert any(after["frames"][0]["values"])
        best, measured = baselines.saved_baselines(Path(each["run_dir"]))
        assert (best.score.mean, measured.score.mean) == (each["best_score"], random.mean)


def test_a_page_plays_in_a_browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium")
    path, trouble = report(trained()), []
    with sync_api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(offline=True)
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(path.resolve().as_uri())
        page.wait_for_function("document.getElementById('frame').valueAsNumber > 0")
        page.locator("#frame").fill("19")
        assert page.inner_text("#play") == "Play"
        assert re.match("trial 1, step 19", page.inner_text(".status"))
        pixels = "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(n => n)"
        assert page.locator("canvas").first.evaluate(pixels)
    assert not trouble


def test_a_report_compiles_nothing(monkeypatch, capsys):
    folder = trained(Launch("pusher", controller="q", settings={"world.boxes": 2}), steps=3)
    monkeypatch.setattr(kernel.numba.config, "DISABLE_JIT", False)
    monkeypatch.setattr(kernel.cache, "compiled", lambda *args: pytest.fail("it compiled"))
    monkeypatch.setattr(baselines, "CPU_S", {"hand-coded": 0.001})
    page = text_of(report(folder))
    assert "replay" in sections(page)
    assert "too slow to measure" in page
    assert not capsys.readouterr().err


def test_the_curve_is_exact_over_merged_rows_and_an_ended_seed_keeps_its_value():
    runs = []
    for rows in (30_000, 15_000):
        folder = trained()
        lines = [f"{n + 1},1,100,0,{n}" for n in range(rows)]
        text = "\r\n".join(["last_trial,trials,steps,reward,forward_m", *lines, ""])
        (folder / "trials.csv").write_bytes(text.encode("utf-8-sig"))  # As a spreadsheet saves it.
        runs.append(read_run(folder, StumpyRig, print))
    ends, (long, short) = curves(runs, StumpyRig.outcomes[0])
    assert long == pytest.approx((np.append(0, ends[:-1]) + ends) / 200 - 0.5)
    assert short[-1] == short[-20] == pytest.approx(15_000, rel=0.02)


def test_a_guarded_runs_curve_is_the_learners_own():
    launch = Launch("stumpy", controller="q")
    result = train(launch, steps=4000, trials=0, start_from=trained())
    ends, _ = curves([read_run(result.run_dir, StumpyRig, print)], StumpyRig.outcomes[0])
    assert ends[-1] == result.guard.learned_steps < result.steps
    page = text_of(result.run_dir / "report.html")
    assert f"<td>{result.guard.checks[0].verdict}</td>" in page
    assert "lacks" not in page


def test_a_guarded_run_that_ends_before_any_check_leaves_nothing_out():
    folder = trained(start_from=trained())
    assert "guard" in sections(page := text_of(report(folder)))
    assert "leaves out" not in page


def test_a_killed_robot_run_is_reported_from_its_checkpoint_and_what_is_left_of_its_log():
    folder = trained(Launch("stumpy", "mock", controller="q"), steps=130)
    for name in ("result.json", "trials.csv"):
        (folder / name).unlink()
    (folder / "steps.mcap").write_bytes((folder / "steps.mcap").read_bytes()[:-200])
    page = text_of(report(folder))
    assert "was killed" in page
    assert "<b>130</b>" in page
    assert sections(page) >= {"curve", "replay", "robot"}
    assert "data:image/png" in page.partition('id="replay"')[0]
    assert "decision 130" in reels_of(page)[1]["frames"][-1]["status"]

    for path in folder.iterdir():  # As if killed at once.
        if path.name != "launch.toml":
            path.unlink()
    assert "No trial had been saved" in text_of(report(folder))


@pytest.mark.parametrize("error", [LinkLost("the cable came out"), KeyboardInterrupt()])
def test_a_fault_is_reported_but_a_signal_leaves_at_once(monkeypatch, error):
    good_steps = [MockStumpy._step] * 8  # The rehearsal takes some.

    def step(robot, action):
        if not good_steps:
            raise error
        return good_steps.pop()(robot, action)

    monkeypatch.setattr(MockStumpy, "_step", step)
    with pytest.raises(type(error)):
        train(Launch("stumpy", "mock", controller="q"))
    (policy,) = Path("runs").glob("*/policy.safetensors")
    pages = [text_of(path) for path in policy.parent.glob("report.html")]
    assert ["the cable came out" in page for page in pages] == [True] * isinstance(error, LinkLost)


def test_a_users_class_is_imported_only_on_trust_and_its_words_stay_text(trundle, monkeypatch):
    Path("reported.py").write_text(MINE)
    settings = {"controller.note": "<img src=x> $a$"}
    folder = trained(Launch("stumpy", controller="reported:Mine", settings=settings))
    folder = folder.rename(folder.with_name("é & run"))
    monkeypatch.delitem(sys.modules, "reported")

    page = text_of(trundle("report", folder).stdout.strip())
    assert "reported" not in sys.modules
    assert "--trust" in page
    assert "exact optimum" in page

    page = text_of(trundle("report", folder, "--trust").stdout.strip())
    assert reels_of(page)[0]["frames"][0]["reason"] == "</script><b>mine</b>"
    assert "&lt;img src=x&gt; $a$" in page
    assert "é &amp; run" in page
    assert "<b>mine" not in page


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ('rig = "stumpy"', 'rig = "marker:Rig"', 2),
        ('rig = "stumpy"', 'rig = "gym:marker:Env-v0"', 2),
        ('name = "stumpy"', 'name = "marker:Task"', 0),
        ('name = "q"', 'name = "gym:Mine"', 0),
    ],
)
def test_no_other_name_in_a_run_folder_is_imported(trundle, old, new, status):
    path = trained() / "launch.toml"
    Path("marker.py").write_text("open('imported', 'w').close()")
    path.write_text(text_of(path).replace(old, new))
    done = trundle("report", path.parent)
    assert done.returncode == status
    assert "--trust" in (done.stderr or text_of(done.stdout.strip()))
    assert not Path("imported").exists()


def test_nor_is_a_name_in_a_launch_file_that_an_environment_is_given(trundle):
    Path("marker.py").write_text("open('imported', 'w').close()")
    Path("other.toml").write_text('rig = "marker:Rig"')
    Path("launch.toml").write_text('rig = "gym:trundle/stumpy-v0"\nworld.launch = "other.toml"')
    assert "--trust" in text_of(trundle("report", ".").stdout.strip())
    assert not Path("imported").exists()


def test_a_comparison_names_what_differs(trundle):
    folders = [
        trained(Launch("stumpy", controller="q", settings={"controller.alpha": a}))
        for a in (1, 0.5)
    ]
    Path("swept").mkdir()
    Path("swept/sweep.json").touch()  # A pattern finds such folders too.
    page = text_of(trundle("report", "swept", *folders, "--out", "both.html").stdout.strip())
    assert re.findall(r"<br><code>(.*?)<", page) == [
        "controller.alpha = 1.0",
        "controller.alpha = 0.5",
    ]
    assert [reel["title"] for reel in reels_of(page)] == ["q (1)", "q (2)"]


@pytest.mark.parametrize("broken", ["reports.page.chart", "reports.api.read_run"])
def test_a_failure_to_draw_loses_nothing(trundle, monkeypatch, broken):
    monkeypatch.setattr(f"trundle.launch.{broken}", lambda *args: 1 / 0)
    done = trundle("train", "stumpy", "--controller", "q", "--steps", 5, "--trials", 1, "--json")
    (result,) = json.loads(done.stdout)["runs"]
    assert (done.returncode, "division by zero" in done.stderr) == (0, True)
    assert Path(result["policy"]).exists()
    assert Path(result["run_dir"], "report.html").exists() == broken.endswith("chart")


def test_bad_input_is_named_and_overwrites_nothing(trundle):
    folder, other = trained(), trained("cartpole")
    policy = (folder / "policy.safetensors").read_bytes()
    (other / "trials.csv").write_text("steps;trials\n1,5;2")
    for args, words in (
        (["nowhere"], "not a run folder"),
        ([folder, other], "runs of one rig"),
        ([other], "trials.csv is unreadable"),
        ([folder, "--out", folder / "policy.safetensors"], "other than a report"),
        ([folder, "--out", "no/such.html"], "does not exist"),
        ([folder, "--trials", 0], "--trials"),
    ):
        done = trundle("report", *args)
        assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert (folder / "policy.safetensors").read_bytes() == policy
