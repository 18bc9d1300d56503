"""The driver in examples/linebot, found as an installed one is, passes the conformance suite."""

import tomllib
from pathlib import Path

import pytest

from trundle.launch import Launch, open_robot
from trundle.launch.testing.conformance import conformance
from trundle.robot import InputError
from trundle.sim import bullet

EXAMPLE = Path(__file__).parents[2] / "examples" / "linebot"


@pytest.fixture(autouse=True)
def _installed(tmp_path, monkeypatch):
    """Write the metadata that pip would, from the example's own pyproject.toml."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    info = tmp_path / "site" / "trundle_linebot-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {project['name']}\n")
    ((group, entries),) = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in entries.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))
    monkeypatch.syspath_prepend(info.parent)
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.setattr(bullet, "available", lambda: False)  # The planar physics are quicker.


TestLinebot = conformance(EXAMPLE / "pusher-linebot.toml")


def test_a_port_on_which_nothing_answers_is_refused():
    lossy = {"serial.emulator.drop_share": 1}
    launch = Launch(EXAMPLE / "pusher-linebot.toml", port="emulator", settings=lossy)
    with pytest.raises(InputError, match="no Linebot"), open_robot(launch):
        pass
