"""`list`, `init`, the schema, the settings reference and completion, against the real parser."""

import json
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from trundle.launch import Launch, catalogue, init, schema
from trundle.launch.commands.reference.sections import inner_models, sections_of, settings_in
from trundle.launch.config import tables
from trundle.launch.config.config import configure
from trundle.launch.rigs import RIGS, rig_named
from trundle.robot import InputError

SHIPPED = sorted(path.stem for path in tables.SHIPPED.glob("*.toml"))


@pytest.fixture(scope="module")
def validator():
    return Draft202012Validator(schema())


def test_all_that_list_says_fits_does_fit(trundle):
    found = json.loads(trundle("list", "--json").stdout)
    assert sorted(one["name"] for one in found["launches"]) == SHIPPED
    for controller in found["controllers"]:
        for rig in RIGS:
            launch = Launch(rig, controller=controller["name"])
            if rig in controller["rigs"]:
                configure(launch)
            else:
                with pytest.raises(InputError, match="does not fit"):
                    configure(launch)
    assert {"name": "pioneer", "rigs": ["pusher"], "launches": ["pusher-pioneer"]} in found[
        "drivers"
    ]
    assert all(one["about"] for one in catalogue()["launches"])
    assert "pusher-create2" in trundle("list").stdout


@pytest.mark.parametrize("name", [*SHIPPED, "gym:FrozenLake-v1"])
def test_a_copy_means_the_same_with_or_without_its_defaults_uncommented(name, validator):
    copy, wanted = init(name), configure(Launch(name)).as_table()
    assert configure(Launch(copy)).as_table() == wanted
    validator.validate(tomllib.loads(copy.read_text()))
    opening, rig, rest = copy.read_text().partition("\nrig = ")
    lines = (line.removeprefix("# ") for line in rest.splitlines() if not line.endswith("not set."))
    copy.write_text(opening + rig + "\n".join(lines))
    assert configure(Launch(copy)).as_table() == wanted
    validator.validate(wanted)


def test_init_takes_overrides_and_overwrites_nothing(trundle):
    done = trundle("init", "pusher", "mon essai é", "--controller", "q", "--set", "world.boxes=5")
    config = configure(Launch(done.stdout.strip()))
    assert (config.controller.name, config.rig.world.boxes) == ("q", 5)
    before = Path("mon essai é.toml").read_bytes()
    assert trundle("init", "cartpole", "mon essai é.toml").returncode == 2
    assert Path("mon essai é.toml").read_bytes() == before


@pytest.mark.parametrize(
    "mistake",
    [
        {"world": {"boxs": 1}},
        {"world": {"boxes": -1}},
        {"controller": {"name": "lqr"}},
        {"controller": {"name": "random", "alpha": 0.1}},
        {"robot": {"sonars": [{"angle": 3}]}},
        {"serial": {"driver": "pioneer", "board": "uno"}},
    ],
    ids=str,
)
def test_the_schema_refuses_what_trundle_refuses(validator, mistake):
    assert not validator.is_valid({"rig": "pusher", **mistake})
    with pytest.raises(InputError):
        configure(Launch("pusher", settings=mistake))


def test_the_reference_is_current_and_explains_every_setting():
    page = Path(__file__).parents[3] / "docs/settings.md"
    assert page.read_text("utf-8").strip() == schema(markdown=True).strip(), "See its first line."
    unexplained = {
        f"{section.kind.__name__}.{setting.key}"
        for rig in RIGS
        for section in sections_of(rig_named(rig))
        for settings in (settings_in(section), *inner_models(section.kind).values())
        for setting in settings
        if not setting.description
    }
    assert not unexplained


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sw", ["sweep"]),
        ("train stu", ["stumpy", "stumpy-arduino", "study.toml"]),
        ("run cartpole --controller l", ["lqr"]),
        ("train study.toml --set world.boxe", ["world.boxes="]),
        ("train nothing --controller l", []),
        ("run pusher --backend b", ["bullet"]),
    ],
)
def test_the_shell_completes(trundle, monkeypatch, typed, offered):
    Path("study.toml").write_text('rig = "pusher"')
    monkeypatch.setenv("_TRUNDLE_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"trundle {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert trundle().stdout.split() == offered
