"""The command line in its own process, against an emulated Pioneer on a pty, in real time."""

import json
import os
import pty
import signal
import time
from pathlib import Path

import pytest

from trundle.drivers import transport
from trundle.drivers.guardian.process import GuardianProcess
from trundle.drivers.transport import PortInfo
from trundle.launch import Launch, Operator, load_policy, read_log, train
from trundle.launch.loop.runner import Runner
from trundle.launch.running import perform
from trundle.launch.running.journal import Journal
from trundle.launch.running.recorder import Recorder
from trundle.launch.running.session import Session
from trundle.launch.running.signals import Interrupted
from trundle.robot import InputError, RobotFault
from trundle.robot.pusher import Move, PusherRobot

UPDATES_PER_STEP = 3 * 5 * 2 * 17  # Behaviours, replays and the step, mirror images, terms.


def logged(topic):
    logs = Path().glob("runs/*/steps.mcap")
    return [message for log in logs for kind, message in read_log(log) if kind == topic]


def steps_learned():
    (path,) = Path().glob("runs/*/policy.safetensors")
    return load_policy(path).arrays["updates"].sum() / UPDATES_PER_STEP


@pytest.fixture
def start(spawn, pioneer, wait_until):
    def call(*args, **options):
        process = spawn("train", "pusher-pioneer", "--port", pioneer.path, *args, **options)
        wait_until(lambda: process.poll() is not None or logged("step"))
        wait_until(lambda: process.poll() is not None or pioneer.device.odometry().moving)
        return process

    return call


@pytest.mark.parametrize("signals", [["SIGINT"] * 2, ["SIGTERM"], ["SIGHUP"], ["SIGTSTP"]], ids=str)
def test_a_signal_disables_the_motors_and_saves(start, pioneer, signals):
    process = start("--yes", "--json")
    for name in signals:
        process.send_signal(getattr(signal, name))
    out, err = process.communicate()
    assert process.returncode == 128 + getattr(signal, signals[0]), err
    assert "Traceback" not in err
    assert not pioneer.motors_enabled
    assert json.loads(out)["runs"][0]["steps"] == steps_learned() == len(logged("step"))


def test_a_silent_robot_is_disabled_and_the_broken_step_dropped(start, pioneer):
    process = start("--yes")
    pioneer.faults.mute = True
    _, err = process.communicate()
    assert process.returncode == 3
    assert "Traceback" not in err
    assert not pioneer.motors_enabled
    assert steps_learned() == len(logged("step"))
    assert "LinkLost" in logged("event")[-1]["detail"]


def test_a_pulled_cable_saves_and_the_run_resumes(start, pioneer):
    process = start("--yes")
    pioneer.unplug()
    _, err = process.communicate()
    assert process.returncode == 3
    assert "Traceback" not in err
    (folder,), steps = Path("runs").iterdir(), steps_learned()
    resumed = train(Launch("pusher-pioneer", port="emulator"), resume=folder, steps=1, trials=0)
    assert resumed.steps == steps + 1


@pytest.mark.parametrize("answer", ["", "n\n"])
def test_nothing_moves_without_a_yes(spawn, pioneer, answer):
    process = spawn("train", "pusher-pioneer", "--port", pioneer.path)
    _, err = process.communicate(answer)
    assert process.returncode == 2
    for shown in ("0.25 m/s", "30 min", "11.5 V", "540 degrees", "2,000 decisions take about"):
        assert shown in err
    assert pioneer.device.odometry().travel_m == pioneer.device.odometry().heading_rad == 0
    assert not list(Path().glob("runs/*"))


def test_enter_pauses_and_disarms_until_a_new_yes(spawn, pioneer, wait_until):
    keys, terminal = pty.openpty()
    process = spawn(
        "train", "pusher-pioneer", "--port", pioneer.path, "--steps", 3, "--json", stdin=terminal
    )
    next(line for line in process.stderr if "Type y" in line)
    os.write(keys, b"y\ny\n")  # The spare y must not answer the pause.
    wait_until(lambda: logged("step"))
    os.write(keys, b"y\n")  # Nor must the line that asks for it.
    next(line for line in process.stderr if "Paused" in line)
    paused_s = pioneer.motors_switched_s
    wait_until(lambda: logged("event"))
    wait_until(lambda: time.monotonic() > paused_s + 1)
    assert (pioneer.motors_enabled, pioneer.motors_switched_s) == (False, paused_s)
    os.write(keys, b"y\n")
    out, err = process.communicate()
    os.close(keys)
    os.close(terminal)
    (result,) = json.loads(out)["runs"]
    assert (result["steps"], result["trials"], result["score"]) == (3, 2, None)
    assert [event["kind"] for event in logged("event")] == ["pause", "stop"]
    assert steps_learned() == 3
    assert "battery_v=13" in err  # The status line.
    assert not pioneer.motors_enabled


def test_the_run_time_ends_a_run_whose_score_is_labelled_an_estimate(trundle, pioneer):
    limit = ("--set", "limits.run_time_s=0.1")
    done = trundle("run", "pusher-pioneer", "--port", pioneer.path, "--yes", *limit)
    assert done.returncode == 0
    assert "decisions 1," in done.stdout
    assert "estimated from odometry" in done.stdout


def test_scoring_after_training_inherits_the_winding_of_the_cable(pioneer, monkeypatch):
    seen = []
    monkeypatch.setattr(perform, "notice_of", lambda job, *_: seen.append(job.config.limits) or "")
    launch = Launch(
        "pusher-pioneer", port=pioneer.path, controller=Lefty, settings={"train.trial_steps": 1}
    )
    train(launch, steps=1, trials=1, operator=Operator(yes=True))
    assert [limits.wound_deg for limits in seen] == pytest.approx([0, 45], abs=5)
    assert seen[1].run_time_s < seen[0].run_time_s


class Lefty:
    def __init__(self, problem, rng):
        self.state = {}

    def act(self, observation, explore):
        return Move.LEFT_45

    learn = end_trial = lambda *args: None


def test_the_api_moves_no_real_robot_unless_told_to(pioneer):
    with pytest.raises(InputError, match="not confirmed"):
        train(Launch("pusher-pioneer", port=pioneer.path), operator=Operator())


STAGES = [
    (PusherRobot, "disarm"),
    (Recorder, "checkpoint"),
    (Runner, "interrupt_trial"),
    (Recorder, "finish"),
    (Journal, "close"),
]


def spy_on_the_shutdown(monkeypatch, victim, mishap):
    taken = []

    def spied(owner, name):
        original = getattr(owner, name)

        def stage(self):
            if name == victim:
                mishap()
            taken.append(name)
            return original(self)

        return stage

    for owner, name in STAGES:
        monkeypatch.setattr(owner, name, spied(owner, name))
    return taken


@pytest.mark.parametrize("victim", [name for _, name in STAGES[:-1]])
def test_one_failed_stage_of_the_shutdown_skips_no_other(monkeypatch, victim):
    def fail():
        raise RobotFault("broken")

    taken = spy_on_the_shutdown(monkeypatch, victim, fail)
    with pytest.raises(RobotFault, match="broken"):
        train(Launch("pusher", "mock"), steps=5)
    assert taken == [name for _, name in STAGES if name != victim]


@pytest.mark.parametrize("victim", [name for _, name in STAGES])
def test_a_signal_during_the_shutdown_skips_no_stage(monkeypatch, victim):
    taken = spy_on_the_shutdown(monkeypatch, victim, lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(Interrupted):
        train(Launch("pusher", "mock"), steps=5)
    assert taken == [name for _, name in STAGES]


def test_a_signal_during_start_up_arms_nothing(monkeypatch):
    monkeypatch.setattr(perform, "restored", lambda stage: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(Interrupted, match="SIGTERM"):
        train(Launch("pusher", "mock"))
    assert not list(Path().glob("runs/*"))


def test_a_run_whose_guardian_dies_is_disabled_and_saved(pioneer, monkeypatch):
    ask = GuardianProcess.ask

    def ask_a_mortal(guardian, request):
        if pioneer.device.odometry().moving:
            guardian._process.kill()
        return ask(guardian, request)

    monkeypatch.setattr(GuardianProcess, "ask", ask_a_mortal)
    with pytest.raises(RobotFault, match="guardian"):
        train(Launch("pusher-pioneer", port=pioneer.path), operator=Operator(yes=True))
    assert not pioneer.motors_enabled
    assert steps_learned() == 0


def test_a_resumed_run_finds_its_adapter_under_a_new_name(pioneer, monkeypatch, capsys):
    def plug(*adapters):
        ports = [PortInfo(device, "adapter", identity) for device, identity in adapters]
        monkeypatch.setattr(transport, "list_ports", lambda: ports)

    def interrupt(session, *args):
        signal.raise_signal(signal.SIGINT)

    Path("robot").symlink_to(pioneer.path)
    launch = Launch("pusher-pioneer", port="robot")
    plug((pioneer.path, "0403:6001 A1"))
    monkeypatch.setattr(Session, "run", interrupt)
    with pytest.raises(Interrupted):
        train(launch, operator=Operator(yes=True))
    Path("robot").unlink()
    (folder,) = Path("runs").iterdir()
    for others in (["0403:6001 B2"], ["0403:6001 A1"] * 2):  # A stranger, and twins.
        plug(*((pioneer.path, identity) for identity in others))
        with pytest.raises(InputError, match="does not exist"):
            train(launch, resume=folder)
    plug(("elsewhere", "0403:6001 B2"), (pioneer.path, "0403:6001 A1"))
    with pytest.raises(InputError, match="not confirmed"):
        train(launch, resume=folder)
    assert f"pioneer on {pioneer.path} is about to move" in capsys.readouterr().err
    assert not pioneer.motors_enabled
