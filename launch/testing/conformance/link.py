"""What every driver does, on a good line and on a failing one. These need its emulator."""

from collections.abc import Callable

import pytest

from trundle.drivers.emulation.injector import Unsupported
from trundle.launch.testing.bench import Bench
from trundle.launch.testing.conformance.scope import on_a_cable
from trundle.robot import NotArmedError, RobotFault

SETTLE_S = 0.3
NOTICE_S = 10.0  # Of simulated time, by which a driver must have noticed a fault.


def started(bench: Bench) -> Bench:
    bench.robot.arm()
    bench.robot.reset()
    return bench


def keep_stepping(bench: Bench, duration_s: float) -> None:
    """Take two actions in turn that undo each other on most rigs."""
    last, end_s = len(bench.config.rig.actions) - 1, bench.clock.now_s() + duration_s
    while bench.clock.now_s() < end_s:
        bench.robot.step(last - 1)
        bench.robot.step(last)


def assert_faults_and_stays_disarmed(bench: Bench) -> None:
    with pytest.raises(RobotFault):
        keep_stepping(bench, NOTICE_S)
    bench.faults.clear()
    bench.wait(SETTLE_S)
    with pytest.raises(NotArmedError):
        bench.robot.step(0)


@on_a_cable
@pytest.mark.parametrize("way_out", ["disarm", "halt", "close"])
def test_the_motors_are_on_only_while_it_is_armed(trundle_bench: Bench, way_out: str) -> None:
    emulator = trundle_bench.emulator
    assert not emulator.motors_enabled
    started(trundle_bench).robot.step(1)
    assert emulator.motors_enabled
    getattr(trundle_bench.robot, way_out)()
    trundle_bench.wait(SETTLE_S)
    assert not emulator.motors_enabled


@on_a_cable
def test_a_robot_that_falls_silent_is_a_fault_and_is_stopped(trundle_bench: Bench) -> None:
    emulator = trundle_bench.emulator
    started(trundle_bench)
    emulator.faults.mute = True
    assert_faults_and_stays_disarmed(trundle_bench)
    assert not emulator.motors_enabled


@on_a_cable
def test_a_pulled_cable_is_a_fault(trundle_bench: Bench) -> None:
    faults = trundle_bench.faults
    started(trundle_bench)
    faults.unplug()
    assert_faults_and_stays_disarmed(trundle_bench)


@on_a_cable
def test_a_reboot_is_a_fault_and_the_motors_stay_off(trundle_bench: Bench) -> None:
    faults = trundle_bench.faults
    started(trundle_bench)
    try:
        faults.reboot()
    except Unsupported as reason:
        pytest.skip(str(reason))
    assert_faults_and_stays_disarmed(trundle_bench)
    assert not trundle_bench.emulator.motors_enabled


@on_a_cable
def test_a_noisy_line_is_survived_and_a_seed_repeats_it(
    trundle_bench: Bench, trundle_open: Callable[..., Bench]
) -> None:
    def reading_after_noise(bench: Bench) -> object:
        faults = bench.faults
        started(bench)
        faults.drop(0.01)
        faults.corrupt(0.02)
        keep_stepping(bench, 1.0)
        return bench.robot.read()

    first = reading_after_noise(trundle_bench)
    trundle_bench.robot.close()
    assert reading_after_noise(trundle_open(trundle_bench.config.launch)) == first
