"""The lease, on a simulated clock: the real guard and driver, with no process between them."""

import pytest

from trundle.drivers.guardian.base import GuardedBase
from trundle.drivers.guardian.guard import Guard
from trundle.drivers.guardian.port import GuardedPort, RenewingClock
from trundle.drivers.pioneer import DRIVER, connect
from trundle.drivers.pioneer.protocol import Command
from trundle.robot import NotArmedError, RobotFault
from trundle.robot.pusher import Move, PusherRobot


class Guarded:
    """An armed Pioneer. To the controller, this is both the guardian and the machine's clock."""

    def __init__(self, bench, body):
        self.bench, self.now_s = bench, bench.clock.now_s
        self.oversleep_s = lambda: 0.0
        self.before_write = lambda: None
        self._guard = Guard(bench.port, DRIVER.stop_bytes, bench.clock)
        self.port = GuardedPort(self, DRIVER.stop_bytes, self)
        self.clock = RenewingClock(self.port, self)
        base = GuardedBase(connect(self.port, body, self.clock, bench.settings), self.port)
        self.robot = PusherRobot(base, body, self.clock)
        self.robot.arm()
        self.robot.reset()

    def ask(self, request):
        if request.method == "write":
            self.before_write()
        return self._guard.serve(request)

    def sleep(self, duration_s):
        self.freeze(duration_s + self.oversleep_s())

    def freeze(self, duration_s):
        """Let time pass for the guardian and the robot only."""
        end_s = self.now_s() + duration_s
        while self._guard.due_s < end_s:
            self.bench.wait(max(0.0, self._guard.due_s - self.now_s()) + 1e-9)
            self._guard.watch()
        self.bench.wait(max(0.0, end_s - self.now_s()))

    def oversleep_once(self, after_s, duration_s):
        at_s, waiting = self.now_s() + after_s, [duration_s]
        self.oversleep_s = lambda: waiting.pop() if waiting and self.now_s() > at_s else 0.0

    def get_going(self):
        for _ in range(8):
            self.robot.drive(0.2, 0.0)
        assert self.bench.device.speed_m_per_s > 0.15
        return self.now_s()

    def commands_after(self, time_s):
        return [(at_s, number) for at_s, number, _ in self.bench.port.commands if at_s > time_s]

    @property
    def stops(self):
        return self.robot.health()["guardian_stops"]


@pytest.fixture
def guarded(bench, dx):
    return Guarded(bench, dx)


def test_a_guardian_adds_nothing_to_the_wire(guarded, make_bench):
    bare = make_bench()
    for robot in (guarded.robot, bare.armed_robot()):
        for move in Move:
            robot.step(move)
        robot.disarm()
    sent = [[command[1] for command in bench.port.commands] for bench in (guarded.bench, bare)]
    assert sent[0] == sent[1]
    assert guarded.stops == 0


def test_a_hung_controller_has_its_robot_stopped_for_good(guarded):
    hung_s = guarded.get_going()
    guarded.freeze(1)
    times_s, numbers = zip(*guarded.commands_after(hung_s), strict=True)
    assert times_s[0] - hung_s < 0.1
    assert set(numbers) == {Command.STOP}
    travel_m = guarded.bench.device.state.travel_m
    guarded.freeze(3)
    assert guarded.bench.device.state.travel_m == travel_m


def test_a_stop_that_is_lost_on_the_line_is_repeated(guarded):
    guarded.get_going()
    guarded.bench.emulator.faults.deaf = True
    guarded.freeze(0.08)
    guarded.bench.emulator.faults.deaf = False
    guarded.freeze(0.6)
    assert guarded.bench.device.speed_m_per_s == 0


def test_a_driver_that_only_polls_cannot_keep_the_wheels_turning(guarded):
    guarded.get_going()
    end_s = guarded.now_s() + 1.8  # Before the robot's own watchdog.
    while guarded.now_s() < end_s:
        guarded.clock.sleep(0.01)
        guarded.port.read()
    assert guarded.bench.device.speed_m_per_s == 0
    assert guarded.stops == 1


def test_a_setpoint_from_before_the_stop_is_never_sent(guarded):
    hung_s, freezes_s = guarded.get_going(), [0.2]
    guarded.before_write = lambda: freezes_s and guarded.freeze(freezes_s.pop())
    guarded.robot.drive(0.2, 0.0)
    assert {number for _, number in guarded.commands_after(hung_s)} == {Command.STOP}
    guarded.get_going()


@pytest.mark.parametrize("lapse_s", [0.08, 0.4, 0.9])
@pytest.mark.parametrize("after_s", [0.05, 0.3, 0.7])
def test_a_brief_lapse_is_counted_and_the_move_completed(guarded, dx, after_s, lapse_s):
    guarded.oversleep_once(after_s, lapse_s)
    assert not guarded.robot.step(Move.FORWARD).stuck
    assert guarded.bench.device.state.travel_m == pytest.approx(dx.step_m, abs=0.02)
    assert guarded.stops == 1


def test_a_lapse_between_two_ticks_of_free_driving_is_no_fault(guarded):
    guarded.get_going()
    guarded.freeze(0.6)
    guarded.get_going()
    assert guarded.stops == 1


def test_a_run_of_lapses_is_not_taken_for_a_wall(guarded):
    ticks = 8  # More than it spends pushing at a wall.
    guarded.before_write = lambda: guarded.stops < ticks and guarded.freeze(0.08)
    assert not guarded.robot.step(Move.FORWARD).stuck
    assert guarded.stops == ticks


def test_endless_lapses_are_a_fault(guarded):
    guarded.oversleep_s = lambda: 0.075
    with pytest.raises(RobotFault, match="ticks in a row"):
        guarded.robot.step(Move.FORWARD)
    assert not guarded.bench.emulator.motors_enabled


@pytest.mark.parametrize("freeze_s", [1.2, 5])
def test_after_a_long_freeze_it_is_disarmed_until_armed_again(guarded, freeze_s):
    guarded.oversleep_once(0.4, freeze_s)
    thawed_s = guarded.now_s() + freeze_s
    with pytest.raises(RobotFault, match="stood still"):
        guarded.robot.step(Move.FORWARD)
    assert Command.VEL not in {number for _, number in guarded.commands_after(thawed_s)}
    assert not guarded.bench.emulator.motors_enabled
    with pytest.raises(NotArmedError):
        guarded.robot.step(Move.FORWARD)
    guarded.robot.arm()
    assert not guarded.robot.step(Move.FORWARD).stuck


def test_a_controller_may_think_for_long_between_moves(guarded):
    guarded.robot.step(Move.FORWARD)
    guarded.freeze(5)
    assert not guarded.robot.step(Move.FORWARD).stuck
    assert guarded.stops == 0


def test_a_lapse_does_not_hold_up_switching_the_motors_off(guarded):
    guarded.get_going()
    guarded.before_write = lambda: guarded.freeze(0.08)
    guarded.robot.disarm()
    assert not guarded.bench.emulator.motors_enabled
