"""Faults of docs/faults.md that no other file brings about, and that page's list of tests."""

import io
import os
import re
import select
import sys
import termios
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import combinations, product
from pathlib import Path
from threading import Event
from unittest.mock import Mock

import numpy as np
import pytest

from trundle.controllers.contract import Problem
from trundle.controllers.learning.q import QSettings
from trundle.controllers.pusher.tables import Q
from trundle.controllers.pusher.task import Observation
from trundle.drivers.emulation.servers import PtyPlug
from trundle.drivers.pioneer.framing import frame
from trundle.drivers.pioneer.link import Link
from trundle.launch import Launch, load_policy, open_robot, train
from trundle.launch.cli.terminal import Terminal
from trundle.launch.loop import runner
from trundle.launch.loop.loop import Loop, Unwatched
from trundle.launch.loop.tally import Goal, tally
from trundle.launch.running import session
from trundle.launch.running.operator import Operator
from trundle.launch.running.signals import guarded
from trundle.launch.wiring import backends
from trundle.robot import Robot, RobotFault
from trundle.robot.pusher import Body, Move
from trundle.sim import bullet
from trundle.sim.pusher.floor import places, plan
from trundle.sim.pusher.room import Obstacle, Room

ROOT = Path(__file__).parents[3]


class Output(io.TextIOWrapper):
    """A real stream that tells when something has begun to write to it."""

    def __init__(self, descriptor):
        super().__init__(io.FileIO(descriptor, "w"), "utf-8", write_through=True)
        self.tried = Event()

    def write(self, text):
        if text:
            self.tried.set()
        return super().write(text)


def fill(descriptor):
    os.set_blocking(descriptor, False)
    with suppress(BlockingIOError):
        while True:
            os.write(descriptor, b".")
    os.set_blocking(descriptor, True)


def drain(descriptor):
    with io.FileIO(descriptor) as far_end, suppress(OSError):  # A pty ends in EIO.
        while far_end.read(65536):
            pass


@pytest.mark.parametrize("kind", ["pipe", "terminal"])
def test_a_run_steps_stops_and_saves_while_nobody_reads_its_status(kind, monkeypatch, wait_until):
    far_end, near_end = os.pipe() if kind == "pipe" else os.openpty()
    output, blocked, emulations = Output(near_end), Event(), []
    run, emulated = session.Session.run, backends.emulated

    def run_blocked(*args):
        if kind == "pipe":
            fill(near_end)
        else:
            output.tried.clear()
            termios.tcflow(near_end, termios.TCOOFF)  # As Ctrl-S does.
            assert output.tried.wait(60)  # Let the status line get stuck in a write.
        blocked.set()
        terminal.say("A message must not hold the run up either.")
        run(*args)

    def look_and_only_then_read():
        try:
            assert blocked.wait(200)
            wait_until(lambda: list(Path().glob("runs/*/policy.safetensors")), 60)
            (path,) = Path().glob("runs/*/policy.safetensors")
            wait_until(lambda: load_policy(path).arrays["updates"].sum() == 5, 60)
            wait_until(lambda: not emulations[0].emulator.motors_enabled, 60)
            assert not select.select([], [near_end], [], 0)[1]
        finally:
            if kind == "terminal":
                termios.tcflow(near_end, termios.TCOON)
            drain(far_end)

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(bullet, "available", lambda: False)  # Planar physics costs less.
    monkeypatch.setattr(session.Session, "run", run_blocked)
    monkeypatch.setattr(
        backends, "emulated", lambda *args: emulations.append(emulated(*args)) or emulations[0]
    )
    launch = Launch("pusher-pioneer", port="emulator", controller="q")
    with ThreadPoolExecutor(1) as thread, output, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", output)
        terminal = Terminal(yes=True, as_json=True)
        reader = thread.submit(look_and_only_then_read)
        result = train(launch, steps=5, trials=0, operator=terminal)
    reader.result()
    assert result.steps == 5


@contextmanager
def thief(path, bite_bytes, pause_s, cue):
    """Read from a port as a serial monitor does, without asking for its lock."""
    loot, done = bytearray(), Event()

    def steal():
        with io.FileIO(os.open(path, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)) as port:
            while not done.is_set():
                if cue.wait(0.1) and select.select([port], [], [], 0.1)[0]:
                    loot.extend(port.read(bite_bytes) or b"")
                    done.wait(pause_s)

    with ThreadPoolExecutor(1) as thread:
        stealing = thread.submit(steal)
        try:
            yield loot
        finally:
            done.set()
            stealing.result()


@pytest.mark.parametrize(("bite_bytes", "pause_s"), [(1, 0.4), (4096, 0)], ids=["some", "all"])
def test_stolen_bytes_give_bad_frames_or_a_fault_and_no_false_data(
    pioneer, monkeypatch, wait_until, bite_bytes, pause_s
):
    sent, held, believed, armed, mid_frame = bytearray(), bytearray(), [], Event(), Event()
    write, receive = PtyPlug.write, Link.receive

    def noted_write(plug, data):
        """Deliver one frame in two parts, as a UART may, for the thief to rob its middle."""
        sent.extend(data)
        if not armed.is_set() or mid_frame.is_set():
            write(plug, bytes(held) + data)
            held.clear()
        elif held:
            held.extend(data)
        else:
            write(plug, data[:8])
            held.extend(data[8:])

    def noted_receive(link):
        believed.extend(payloads := receive(link))
        if armed.is_set() and link.decoder.pending:
            mid_frame.set()
        return payloads

    monkeypatch.setattr(PtyPlug, "write", noted_write)
    monkeypatch.setattr(Link, "receive", noted_receive)
    with ExitStack() as cleanup:
        cleanup.enter_context(suppress(RobotFault))  # The stop's confirmation may be stolen too.
        robot = cleanup.enter_context(open_robot(Launch("pusher-pioneer", port=pioneer.path)))
        robot.arm()
        assert pioneer.motors_enabled
        bad_before = robot.health()["bad_frames"]
        loot = cleanup.enter_context(thief(pioneer.path, bite_bytes, pause_s, mid_frame))
        armed.set()
        try:
            for move in [Move.LEFT_22, Move.RIGHT_22] * 5:
                robot.step(move)
                if robot.health()["bad_frames"] > bad_before:
                    break
            else:
                pytest.fail("the theft went unnoticed")
        except RobotFault:
            assert not robot.armed
            wait_until(lambda: not pioneer.motors_enabled, 20)
    assert loot
    assert believed
    assert [payload for payload in believed if frame(payload) not in sent] == []
    wait_until(lambda: not pioneer.motors_enabled, 20)


class Corridor(Robot):
    """Each move leads to the next place. It can veto the move, or be halted in the middle."""

    def __init__(self, veto_at=None, halt_at=None):
        super().__init__()
        self.place, self.veto_at, self.halt_at = 0, veto_at, halt_at

    def read(self):
        return Mock(place=self.place)

    def measures(self):
        return (0.0,)

    def _step(self, action):
        if self.place == self.halt_at:
            self.halt()
            self._check_not_halted()
        applied = Move.LEFT_45 if self.place == self.veto_at else action
        self.place += 1
        return Mock(place=self.place, action=applied)

    _reset = read
    _idle = _enable = _disable = _close = lambda self: None


class OnePerMove:
    def begin(self, reading):
        pass

    def judge(self, before, reading):
        return 1.0, False

    def observe(self, reading):
        return Observation(reading, reading.place, behaviour=0, rewards=(1.0,))


@pytest.fixture
def cells_changed(monkeypatch):
    """Take three steps with a `q` table that always asks for FORWARD, worth 100 + the place."""
    monkeypatch.setattr(runner, "native", lambda loop: loop)  # Three steps repay no compiling.

    def call(robot, operator):
        problem = Problem(len(Move), states=10, behaviours=("only",), body=None)
        settings = QSettings(alpha=1, gamma=0.5, epsilon=0)
        controller = Q.build(problem, np.random.default_rng(0), settings)
        table = controller.learner.store
        table.q[:, Move.FORWARD] = 100 + np.arange(10)
        before = table.q.copy()
        loop = Loop(robot, OnePerMove(), controller, Unwatched(), tally(1), True, 100)
        with guarded(motors=False) as (signals, _):
            steps = session.Session(
                runner.Runner(loop), loop.tally, robot, Mock(), operator, signals
            )
            steps.run(Goal(3), np.inf, Mock())
        assert table.updates.sum() == 3
        return {(s, a): table.q[s, a] for s, a in np.argwhere(table.q != before).tolist()}

    return call


def test_the_applied_action_is_credited_and_not_the_requested_one(cells_changed):
    assert cells_changed(Corridor(veto_at=1), Operator()) == {
        (0, Move.FORWARD): 1 + 101 / 2,
        (1, Move.LEFT_45): 1 + 102 / 2,
        (2, Move.FORWARD): 1 + 103 / 2,
    }


def test_no_update_spans_a_pause_in_which_the_robot_is_carried(cells_changed):
    robot = Corridor(halt_at=1)

    class Carrier(Operator):
        def resumes(self):
            assert not robot.armed
            robot.place = 7
            return True

    assert cells_changed(robot, Carrier()) == {
        (0, Move.FORWARD): 1 + 101 / 2,
        (7, Move.FORWARD): 1 + 108 / 2,
        (8, Move.FORWARD): 1 + 109 / 2,
    }


# Outlines are arrays of corners, as complex numbers: nothing of the simulators' own geometry.
def block(x_m, y_m, angle_rad, length_m, width_m):
    corners = np.array([1, -1, -1, 1]) * length_m / 2 + np.array([1, 1, -1, -1]) * width_m * 0.5j
    return complex(x_m, y_m) + corners * np.exp(1j * angle_rad)


def apart(one, other):
    """Say whether a side of either convex outline separates the two."""
    sides = np.concatenate([np.roll(outline, 1) - outline for outline in (one, other)])
    a, b = ((outline[:, None] / sides).imag for outline in (one, other))
    return ((a.max(0) < b.min(0)) | (b.max(0) < a.min(0))).any()


CLUTTER = (
    Obstacle(x_m=0, y_m=0, length_m=2, width_m=0.02, angle_deg=35),  # Thinner than a box.
    Obstacle(x_m=-1.2, y_m=0.8, length_m=1.2, width_m=1),  # Big enough to hold one.
    Obstacle(x_m=1, y_m=-0.8, length_m=0.02, width_m=0.02),  # Small enough to be under one.
)


@pytest.mark.parametrize("body", [Body(), Body(radius_m=0.2, tail_m=0.1)], ids=["round", "tailed"])
@pytest.mark.parametrize("wall_margin_m", [0, 0.7])
def test_no_layout_starts_anything_inside_a_wall_an_obstacle_or_a_box(body, wall_margin_m):
    room = Room(length_m=4, width_m=3, obstacles=CLUTTER, boxes=2, wall_margin_m=wall_margin_m)
    fixed = [block(o.x_m, o.y_m, np.radians(o.angle_deg), o.length_m, o.width_m) for o in CLUTTER]
    turning_circle = (body.radius_m + body.tail_m) * np.exp(2j * np.pi * np.arange(24) / 24)
    floor = plan(room, body, np.random.default_rng(0))
    for _ in range(100):
        floor.lay_out()
        laid = places(floor)
        things = [block(*box, room.box_size_m, room.box_size_m) for box in laid["boxes"]]
        things.append(complex(*laid["robot"][:2]) + turning_circle)
        corners = np.concatenate(things)
        assert abs(corners.real).max() < room.length_m / 2
        assert abs(corners.imag).max() < room.width_m / 2
        assert all(apart(*pair) for pair in [*combinations(things, 2), *product(things, fixed)])


@pytest.mark.parametrize("boxes", [0, 3])
def test_a_room_with_no_free_place_is_refused(trundle, boxes):
    filled = "world.obstacles=[{x_m=0, y_m=0, length_m=3.6, width_m=3.6}]"
    done = trundle("train", "pusher", "--set", filled, "--set", f"world.boxes={boxes}")
    assert done.returncode == 2
    assert "do not fit" in done.stderr
    assert "enlarge the room" in done.stderr
    assert not list(Path().glob("runs/*"))


def test_the_page_of_faults_has_44_rows_and_names_only_tests_that_exist():
    page = (ROOT / "docs/faults.md").read_text()
    rows = re.findall(r"^\| (?!fault \|).*", page, re.MULTILINE)
    assert len(rows) >= 44
    assert [row for row in rows if "::test_" not in row] == []
    for file, name in re.findall(r"([^\s`]+)::([^\s`]+)", page):
        source = (ROOT / file).read_text()
        assert re.search(rf"^ *def {re.escape(name)}\(", source, re.MULTILINE), f"{file}::{name}"
