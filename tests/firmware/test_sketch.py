"""The sketch folder: what is written, what is kept, and what the compiler makes of it."""

import pytest

from tests.firmware.robots import ROBOTS, pusher_with
from tests.firmware.toolchain import BOARDS, BuildError
from trundle.drivers.arduino.sketch import FIRMWARE, write_sketch
from trundle.launch import Launch
from trundle.launch.config.config import configure
from trundle.robot import InputError

STACK_BYTES = 512


def write(robot, folder):
    return write_sketch(robot.rig, robot.body, robot.settings, folder)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def assert_fits(binary):
    board = binary.board
    assert len(binary.flash) <= board.flash_bytes
    assert binary.addresses["_end"] - board.ram_start + STACK_BYTES <= board.ram_bytes


@pytest.mark.parametrize(
    "launch", ["pusher-arduino", "pusher-kit", "stumpy-arduino", "cartpole-arduino"]
)
def test_every_shipped_launch_file_builds_and_fits_its_board(build, launch):
    config = configure(Launch(launch))
    _, _, settings = config.serial
    assert_fits(build(config.rig.name, config.rig.body, settings))


def test_the_folder_in_the_package_is_a_sketch_as_it_stands(toolchain):
    assert_fits(toolchain.build(FIRMWARE, BOARDS["uno"]))


def test_the_barest_pusher_builds_for_a_nano(build):
    assert_fits(build(*pusher_with(1, "nano", encoders=False, bump="sonar")[:3]))


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("pusher", "{5, 4, 7}", "{5, 13, 7}", "is 0, 1 or 13"),
        ("pusher", "BUMPER_PIN = 2", "BUMPER_PIN = A5", "used twice"),
        ("cartpole", "{5, 4, 7}", "{4, 5, 7}", "cannot do PWM"),
        ("mega", "{29, A15}", "{29, 30}", "has no interrupt"),
        ("stumpy", "{9, 10}", "{9, 11}", "not on Timer 1"),
    ],
)
def test_a_pin_table_that_cannot_work_does_not_build(
    toolchain, tmp_path, name, old, new, complaint
):
    folder = write(ROBOTS[name], tmp_path / "robot").parent
    edit(folder / "pins.h", old, new)
    with pytest.raises(BuildError, match=f"static assertion failed: pins.h: .*{complaint}"):
        toolchain.build(folder, BOARDS[ROBOTS[name].settings.board])


def test_writing_again_follows_the_launch_file_and_keeps_the_pin_table(tmp_path):
    folder = tmp_path / "new" / "robot"
    assert write(pusher_with(3), folder) == folder / "robot.ino"
    edit(folder / "pins.h", "{5, 4, 7}", "{5, 7, 4}")
    write(pusher_with(2), folder)
    assert "{5, 7, 4}" in contents(folder)["pins.h"]
    assert "SONARS = 2;" in contents(folder)["config.h"]


@pytest.mark.parametrize("name", ["robot.ino", "config.h", "sonars.h"])
def test_an_edited_sketch_is_left_as_it_is(tmp_path, name):
    folder = write(pusher_with(3), tmp_path / "robot").parent
    edit(folder / name, "#include", "// Mine.\n#include")
    before = contents(folder)
    with pytest.raises(InputError, match=f"edited or older copies of {name}"):
        write(pusher_with(2), folder)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("robot", "name", "complaint"),
    [
        (pusher_with(4), "robot", "Set serial.board = 'mega'"),
        (pusher_with(6, "nano", encoders=False), "robot", "Set serial.board = 'mega'"),
        (pusher_with(3), "my robot", "cannot open a sketch named 'my robot'"),
        (pusher_with(3), "file/robot", "cannot write the sketch"),
    ],
)
def test_a_sketch_that_could_not_be_used_is_refused(tmp_path, robot, name, complaint):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=complaint):
        write(robot, tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
