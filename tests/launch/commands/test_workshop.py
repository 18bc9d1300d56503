"""The commands that bring a robot up, against emulators whose faults the tests choose."""

import os
import pty
import re
import signal
import socket
import subprocess
import sys
import termios
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from pathlib import Path
from queue import Queue
from select import select
from types import SimpleNamespace

import pytest

from trundle.drivers.emulation.servers import SocketPlug
from trundle.launch import Launch, Operator, check, emulate, open_robot, read_log, teleop
from trundle.launch.cli.key_terminal import Abandoned, key_terminal
from trundle.launch.commands.workshop import bring_up
from trundle.launch.rigs.pusher import speed_checks
from trundle.launch.running.signals import Interrupted
from trundle.robot import InputError
from trundle.robot.pusher import Move
from trundle.sim.pusher.room import RoomFlaws


def failures(name, seed=0, **emulator):
    settings = {f"serial.emulator.{key}": value for key, value in emulator.items()}
    findings = check(Launch(name, port="emulator", settings=settings), seed=seed)
    return {finding.subject: finding.remedy for finding in findings if finding.ok is False}


@pytest.mark.parametrize(
    "name",
    ["pusher-pioneer", "pusher-create2", "pusher-arduino", "stumpy-arduino", "cartpole-arduino"],
)
def test_a_sound_robot_passes_its_check(trundle, name):
    done = trundle("check", name, "--port", "emulator")
    assert done.returncode == 0, done.stdout
    assert re.search(r"^ok +\w+ encoder", done.stdout, re.MULTILINE)


@pytest.mark.parametrize(
    ("name", "key", "built", "culprit"),
    [
        ("pusher-arduino", "motor_signs", [-1, 1], "left motor"),
        ("pusher-arduino", "encoder_signs", [1, -1], "right encoder"),
        ("pusher-kit", "motor_signs", [1, -1], "right motor"),
        ("stumpy-arduino", "us_per_deg", [-10, 10], "shoulder servo"),
        ("stumpy-arduino", "encoder_sign", -1, "wheel encoder"),
        ("cartpole-arduino", "encoder_signs", [-1, 1], "cart encoder"),
        ("cartpole-arduino", "encoder_signs", [1, -1], "pole encoder"),
    ],
)
def test_check_names_the_one_reversed_part_and_the_setting_that_mends_it(name, key, built, culprit):
    failed = failures(name, built={key: built})
    assert list(failed) == [culprit]
    assert f"Set serial.{key} = {built}." in failed[culprit]


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("pusher-kit", "motor_signs"),
        ("pusher-arduino", "encoder_signs"),
        ("cartpole-arduino", "encoder_signs"),
    ],
)
def test_two_reversed_parts_get_the_one_value_that_mends_both(name, key):
    advice = " ".join(failures(name, built={key: [-1, -1]}).values())
    assert re.findall(rf"{key} = (\[.*?\])", advice) == ["[-1, -1]"] * 2


@pytest.mark.parametrize("built", [12_704 / 2, 12_704 * 4])
def test_check_finds_a_wrong_scale_of_the_encoders(built):
    ((subject, remedy),) = failures("pusher-arduino", built={"counts_per_m": built}).items()
    assert subject == "encoder scale"
    assert float(re.search(r"about (\d+)", remedy)[1]) == pytest.approx(built, rel=0.15)


def test_a_reversed_cart_motor_has_its_wires_swapped():
    failed = failures("cartpole-arduino", motor_sign=-1)
    assert failed == {"cart motor": "Swap the motor's two wires."}


@pytest.mark.parametrize(
    "built",
    [
        {"full_speed_m_per_s": 0.45, "track_m": 0.12},
        {"full_speed_m_per_s": 0.9, "track_m": 0.14},  # So fast that two turns could pass for one.
    ],
)
def test_check_measures_the_speeds_of_a_pusher_without_encoders(built):
    advice = " ".join(failures("pusher-kit", built=built).values())
    measured = {key: float(value) for key, value in re.findall(r"(\w+) = (\d+\.\d+)", advice)}
    assert measured == pytest.approx(built, rel=0.05)


def test_check_gives_the_turn_rate_and_a_guess_when_it_finds_no_wall(monkeypatch):
    monkeypatch.setattr(speed_checks, "SEARCH_DEG", 0)
    failed = failures("pusher-kit", built={"full_speed_m_per_s": 0.8})
    assert "turn rate" in failed
    guess = re.search(r"full_speed_m_per_s = (\d\.\d+)", failed["speed"])
    assert float(guess[1]) == pytest.approx(0.8, rel=0.1)


def test_check_gives_no_track_from_a_spin_that_the_room_makes_ambiguous():
    fast, perfect = {"full_speed_m_per_s": 0.9}, RoomFlaws().as_table()
    in_the_middle = failures("pusher-kit", seed=1004, built=fast, world=perfect)
    assert "ruler" in in_the_middle["turn rate"]


def test_check_names_start_duty_for_wheels_that_hardly_turn():
    assert "serial.start_duty" in " ".join(
        failures("pusher-kit", built={"start_duty": 80}).values()
    )


def test_check_moves_nothing_over_a_bad_line(trundle):
    noise = ("--set", "serial.emulator.corrupt_share=0.2")
    done = trundle("check", "pusher-arduino", "--port", "emulator", *noise)
    assert done.returncode == 3
    assert re.search(r"FAIL +link.*\n.*cable", done.stdout)
    assert re.search(r"motors +not tried", done.stdout)


def test_check_refuses_a_delay_that_the_rig_cannot_bear():
    assert list(failures("cartpole-arduino", delay_s=0.022)) == ["delay"]
    assert not failures("stumpy-arduino", delay_s=0.022)


@pytest.fixture
def as_if_real(request, monkeypatch, trundle_open):
    """Give `check` an emulated robot whose truth it cannot see, and return its bench."""
    bench = trundle_open(getattr(request, "param", "pusher-arduino"))
    blind = bench._connection._replace(scene=None)
    monkeypatch.setattr(bring_up, "opened", lambda *args, **options: nullcontext(blind))
    return bench


REAL = Launch("pusher-arduino", port="a real port")


def test_check_arms_no_real_robot_unless_that_is_confirmed(as_if_real):
    switched_s = as_if_real.emulator.motors_switched_s
    assert check(REAL)[-1][:3] == ("motors", None, "not tried")
    assert as_if_real.emulator.motors_switched_s == switched_s


def test_check_takes_a_real_motors_direction_from_the_operator(as_if_real):
    truth, echo = as_if_real.truth, as_if_real.truth.echo

    class Helper(Operator):
        def say(self, message):
            pressed = "Press the bumper" in message
            truth.echo = lambda sonar: (echo(sonar)[0], pressed)

    findings = check(REAL, operator=Helper(yes=True), ask=lambda question: "left" in question)
    verdicts = {finding.subject: finding.ok for finding in findings}
    assert verdicts["bumper"] is True
    assert verdicts["left motor"] is verdicts["left encoder"] is True
    assert verdicts["right motor"] is verdicts["right encoder"] is False
    assert not as_if_real.emulator.motors_enabled


def test_check_fails_a_bumper_that_feels_no_press(as_if_real):
    findings = check(REAL, ask=lambda question: True)
    assert [finding.subject for finding in findings if finding.ok is False] == ["bumper"]


@pytest.mark.parametrize("pressed_again", [True, False])
def test_an_earlier_touch_of_the_bumper_counts_neither_way(as_if_real, pressed_again):
    truth, echo = as_if_real.truth, as_if_real.truth.echo

    def tap():
        for pressed in (True, False):
            truth.echo = lambda sonar, pressed=pressed: (echo(sonar)[0], pressed)
            as_if_real.wait(0.1)

    class Helper(Operator):
        def say(self, message):
            if pressed_again and "Press the bumper" in message:
                tap()

    tap()
    findings = check(REAL, operator=Helper(), ask=lambda question: True)
    (bumper,) = [finding for finding in findings if finding.subject == "bumper"]
    assert bumper.detail == ("felt the press" if pressed_again else "felt no press")


@pytest.mark.parametrize("as_if_real", ["pusher-kit"], indirect=True)
def test_check_measures_no_speeds_unless_both_directions_were_seen(as_if_real):
    before = as_if_real.truth.odometry()
    findings = check(Launch("pusher-kit", port="a real port"), operator=Operator(yes=True))
    assert findings[-1][:3] == ("speeds", None, "not measured")
    assert abs(as_if_real.truth.odometry().travel_m - before.travel_m) < 0.15


@pytest.mark.parametrize("key", [b"q", b"\x04"])
def test_quitting_at_a_question_ends_the_check_with_the_motors_off(as_if_real, keyboard, key):
    truth, echo, asked = as_if_real.truth, as_if_real.truth.echo, []

    def say(message):
        truth.echo = lambda sonar: (echo(sonar)[0], "Press the bumper" in message)
        if "Press y or n" in message:
            asked.append(message)
            os.write(keyboard, key)

    with key_terminal(yes=True) as terminal:
        terminal.say = say
        with pytest.raises(Abandoned):
            check(REAL, operator=terminal, ask=terminal.asks)
    assert len(asked) == 1
    assert not as_if_real.emulator.motors_enabled


def test_check_takes_no_answer_from_a_pipe(as_if_real, keyboard, trundle):
    reading, writing = os.pipe()
    os.dup2(reading, 0)  # `keyboard` puts the real one back.
    with os.fdopen(reading), os.fdopen(writing, "wb", buffering=0) as pipe:
        pipe.write(b"y")
        done = trundle("check", "pusher-arduino", "--port", "a real port")
    assert re.search(r"motors +not tried", done.stdout)


def test_check_names_a_dead_sonar(as_if_real):
    as_if_real.faults.dead_sonar(2)
    (failed,) = [finding for finding in check(REAL) if finding.ok is False]
    assert "sonar 2" in failed.detail
    assert "wires" in failed.remedy


def test_ports_shows_usb_identities_and_opens_nothing(trundle, monkeypatch):
    uno = SimpleNamespace(
        device="COM-test", description="Uno", vid=0x2341, pid=0x43, serial_number="A1"
    )
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: [uno])
    monkeypatch.setattr("serial.serial_for_url", None)
    assert trundle("ports").stdout.split() == ["COM-test", "2341:0043", "A1", "Uno"]


def test_a_probe_finds_the_launch_file_that_fits_and_arms_nothing(trundle, trundle_serve):
    served = trundle_serve("stumpy-arduino")
    switched_s = served.emulator.motors_switched_s
    candidates = ("--launch", "pusher-kit", "--launch", "stumpy-arduino")
    done = trundle("ports", "--probe", served.path, *candidates)
    assert f"{served.path} answers as stumpy-arduino" in done.stdout
    assert "not pusher-kit" in done.stderr
    assert served.emulator.motors_switched_s == switched_s


@pytest.mark.parametrize("launches", [(), ("pusher-create2", "pusher-kit")])
def test_a_probe_opens_no_port_unless_it_is_for_one_driver(trundle, launches):
    done = trundle("ports", "--probe", "no-such-port", *(f"--launch={name}" for name in launches))
    assert done.returncode == 2
    assert "handshake can start another" in done.stderr


def applied_in(result):
    log = read_log(result.run_dir / "steps.mcap")
    return [message["applied"] for topic, message in log if topic == "step"]


@pytest.mark.parametrize(
    ("launch", "keys", "actions"),
    [
        (Launch("pusher"), "w.Ac", [Move.FORWARD, Move.LEFT_22, Move.RIGHT_45]),
        (Launch("pusher-kit", port="emulator"), "dw", [Move.RIGHT_22, Move.FORWARD]),
        (Launch("cartpole", "bullet"), "dad", [1, 0, 1]),
        (Launch("stumpy", "mock"), "wsda", [0, 1, 2, 3]),
    ],
)
def test_teleop_takes_and_logs_one_step_for_each_key(launch, keys, actions):
    typed = iter(["", *keys, "", "", "q", "w"])
    assert applied_in(teleop(launch, typed.__next__)) == actions


def test_teleop_shows_the_gates(capsys):
    launch = Launch("pusher", "mock", settings={"mock.cues": [{"gates": "..FN....", "bump": True}]})
    teleop(launch, iter("wq").__next__)
    assert "..FN.... BUMP" in capsys.readouterr().err


def test_teleop_moves_no_real_robot_unless_that_is_confirmed(trundle_serve, capsys):
    served = trundle_serve("stumpy-arduino")
    switched_s = served.emulator.motors_switched_s
    with pytest.raises(InputError, match="not confirmed"):
        teleop(Launch("stumpy-arduino", port=served.path), iter("wq").__next__)
    assert "Limits: speed" in capsys.readouterr().err
    assert served.emulator.motors_switched_s == switched_s


@pytest.fixture
def keyboard():
    """Make a pty this process's standard input, and return the end that one types at."""
    keys, terminal = pty.openpty()
    stdin = os.dup(0)
    os.dup2(terminal, 0)
    yield keys
    os.dup2(stdin, 0)
    for descriptor in (keys, terminal, stdin):
        os.close(descriptor)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGTSTP"])
def test_a_signal_gives_the_terminal_back(keyboard, name):
    def drive():
        with key_terminal(yes=False):
            assert termios.tcgetattr(0) != before
            signal.raise_signal(getattr(signal, name))

    before = termios.tcgetattr(0)
    with pytest.raises(Interrupted, match=name):
        drive()
    assert termios.tcgetattr(0) == before


def test_keys_typed_during_a_move_are_dropped_but_for_quit(keyboard, wait_until):
    def type_ahead(keys):
        os.write(keyboard, keys)
        wait_until(lambda: select([0], [], [], 0)[0])

    with key_terminal(yes=False) as terminal:
        type_ahead(b"wwww")
        assert [terminal.key() for _ in range(3)] == ["w", "", ""]
        type_ahead(b"awqw")
        assert [terminal.key() for _ in range(2)] == ["a", "q"]


def test_emulate_serves_a_socket_and_pulls_its_cable_on_request():
    addresses = Queue()
    with ThreadPoolExecutor(1) as thread:
        options = {"tcp_port": 0, "faults": ["unplug@0.2"], "duration_s": 60}
        serving = thread.submit(emulate, "stumpy-arduino", addresses.put, **options)
        assert addresses.get(timeout=60).startswith("socket://127.0.0.1:")
        serving.result(timeout=30)


def test_a_socket_serves_one_client_after_another(wait_until):
    with closing(SocketPlug()) as plug:
        for word in (b"one", b"two"):
            address = ("127.0.0.1", int(plug.address.rpartition(":")[2]))
            with socket.create_connection(address, timeout=20) as client:
                client.sendall(word)
                wait_until(lambda word=word: plug.read() == word, patience_s=20)
                plug.write(word.upper())
                assert client.recv(3) == word.upper()


def test_emulate_prints_its_address_first_and_needs_no_pybullet():
    code = "import sys; sys.modules['pybullet'] = None; from trundle.launch.cli import main; main()"
    command = [sys.executable, "-c", code, "emulate", "stumpy-arduino", "--seconds", "100"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            with open_robot(Launch("stumpy-arduino", port=process.stdout.readline().strip())) as it:
                assert it.health()["frames"] > 0
        finally:
            process.terminate()
        assert "on planar physics" in process.stderr.read()
    assert process.returncode == 128 + signal.SIGTERM


def test_firmware_writes_the_launch_files_sketch(trundle):
    sketch = Path(trundle("firmware", "pusher-kit").stdout.strip())
    assert sketch == Path("pusher-kit/pusher-kit.ino")
    assert "SONARS = 3;" in sketch.with_name("config.h").read_text()


def test_check_takes_the_wrong_device_for_bad_input(trundle, monkeypatch):
    monkeypatch.setattr("trundle.drivers.create2.link.OPEN_TRIES", 1)  # Each takes real time.
    done = trundle("check", "pusher-create2", "--port", "loop://")
    assert done.returncode == 2
    assert "expected a Create 2" in done.stderr


def test_firmware_refuses_a_symlink_loop(trundle):
    Path("loop").symlink_to("loop")
    done = trundle("firmware", "pusher-kit", "--out", "loop")
    assert done.returncode == 2
    assert "Choose another folder" in done.stderr


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("ports --probe no-such-port --launch pusher-kit", "does not exist"),
        ("ports --launch pusher-kit", "Add --probe"),
        ("check pusher-kit", "Add --port"),
        ("check pusher --port emulator", "no [serial] section"),
        ("check pusher-kit --port no-such-port", "does not exist"),
        ("check pusher-kit --port emulator --seed -1", "whole number"),
        ("firmware pusher", "such as pusher-kit"),
        ("teleop pusher --backend serial", "needs a port"),
        ("emulate pusher", "no [serial] section"),
        ("emulate stumpy-arduino --fault unplg", "Did you mean 'unplug'"),
        ("emulate stumpy-arduino --fault delay", "Write it like"),
        ("emulate stumpy-arduino --fault reboot@nan", "Write it like"),
        ("emulate stumpy-arduino --fault drop=nan", "0 to 1"),
        ("emulate stumpy-arduino --fault dead_sonar=0", "no sonars"),
        ("emulate pusher-kit --fault dead_sonar=3@9", "0 to 2"),
        ("emulate stumpy-arduino --tcp 70000", "--tcp 0"),
        ("emulate stumpy-arduino --seconds 0", "above 0"),
        ("firmware pusher-pioneer", "its own firmware"),
    ],
)
def test_bad_input_ends_with_status_2_and_a_remedy(trundle, command, advice):
    done = trundle(*command.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert advice in done.stderr
