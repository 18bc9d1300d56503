"""The tutorial's own commands, against the robot that its `trundle emulate` line describes."""

import re
import shlex
import tomllib
from pathlib import Path

import numba
import pytest

from trundle.launch.rigs.stumpy import calibration as stumpy

PAGE = Path(__file__).parents[2] / "docs" / "tutorial.md"
BRIEFLY = ["--set=train.steps=200", "--set=train.trial_steps=20"]


def test_the_tutorial_takes_a_robot_from_stuck_to_crawling(trundle, monkeypatch):
    hurried = stumpy.PROCEDURE._replace(restarts=0)  # They take seconds.
    monkeypatch.setattr(stumpy, "PROCEDURE", hurried)
    lines = re.findall(r"^    trundle (.*)", PAGE.read_text(encoding="utf-8"), re.MULTILINE)
    emulate, *commands = map(shlex.split, lines)
    truth = dict(word.split("=") for word in emulate if "=" in word)
    # The same emulator, but in this process and on the simulated clock.
    port = ["emulator", *(f"--set=serial.emulator.{key}={truth[key]}" for key in truth)]
    # Training is cut short, to keep the test quick.
    words = {"PORT": port, "train": ["train", "--set=train.steps=300"], "1000": ["200"]}
    scores, outputs = [], []
    for command in commands:
        # Only a fit takes enough steps to repay compiling.
        monkeypatch.setattr(numba.config, "DISABLE_JIT", command[0] != "calibrate")
        command += BRIEFLY if "--from" in command else []
        done = trundle(*(part for word in command for part in words.get(word, [word])))
        assert done.returncode == 0, (command, done.stdout, done.stderr)
        outputs.append(done.stdout)
        if command[0] == "train":
            policy = re.search(r"policy +(.*\.safetensors)", done.stdout)[1]
            words |= {"POLICY": [policy], "RUN": [Path(policy).parent]}
        if score := re.search(r"score +(-?[\d.]+)", done.stdout):
            scores.append(float(score[1]))

    promised, uncalibrated, simulated, calibrated, after_learning = scores
    assert uncalibrated < promised / 4
    assert calibrated == pytest.approx(simulated, rel=0.25)
    assert calibrated > 0.2
    assert after_learning > 0.85 * calibrated
    assert any("checks 1" in output for output in outputs)
    for name in ("stumpy-arduino-calibrated.toml", "stumpy-arduino-calibrated-2.toml"):
        written = tomllib.loads(Path(name).read_text(encoding="utf-8"))
        for key in ("robot.shoulder_z_m", "world.motor_gain"):
            section, setting = key.split(".")
            value = written[section][setting]
            middle = sum(value) / 2 if isinstance(value, list) else value
            assert middle == pytest.approx(float(truth[key]), rel=0.1), (name, key)
