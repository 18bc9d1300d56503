"""The baselines' scores that are shipped are those of today's code and launch files."""

import pytest

from benchmarks.baselines import fingerprint, measured
from trundle.launch import Launch
from trundle.launch.config import tables
from trundle.launch.config.config import configure
from trundle.launch.reports.reference_scores import files, reference_for, references_of

EVERY = [reference for rig in files() for reference in references_of(rig)]


@pytest.mark.parametrize("reference", EVERY, ids=lambda reference: reference.launch)
def test_a_reference_score_is_measured_again_if_anything_has_changed(reference):
    """That compiles each baseline. `python -m benchmarks.baselines` makes this quick again."""
    if reference.fingerprint != fingerprint(reference):
        now = {name: score.model_dump() for name, score in measured(reference).items()}
        then = {
            name: pytest.approx(score.model_dump(), rel=1e-4)
            for name, score in reference.scores.items()
        }
        assert now == then, "run: python -m benchmarks.baselines"


def test_each_shipped_launch_of_those_rigs_has_its_scores():
    for name, path in tables.shipped().items():
        if tables.read(path)["rig"] in files():
            assert reference_for(configure(Launch(name))), name


@pytest.mark.parametrize(
    ("settings", "known"),
    [
        ({"controller.name": "q", "train.steps": 5}, True),
        ({"world.boxes": 2}, False),
        ({"robot.step_m": 0.1}, False),
        ({"train.trial_steps": 50}, False),
    ],
)
def test_a_reference_score_serves_only_where_it_was_measured(settings, known):
    assert bool(reference_for(configure(Launch("pusher", settings=settings)))) == known
