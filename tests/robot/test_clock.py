import pytest

from trundle.robot import RobotFault, SimulatedClock
from trundle.robot.clock import Pacer


class Oversleeping(SimulatedClock):
    def sleep(self, duration_s):
        super().sleep(duration_s + 0.015)


def test_oversleeping_does_not_lower_the_rate():
    clock = Oversleeping()
    pacer = Pacer(clock, 0.1)
    for _ in range(100):
        pacer.wait()
    assert clock.now_s() == pytest.approx(10.015)
    assert pacer.overruns == 0


def test_a_stall_is_counted_and_no_burst_follows_it():
    clock = SimulatedClock()
    pacer = Pacer(clock, 0.1)
    clock.sleep(1.03)
    ticks_s = []
    for _ in range(3):
        pacer.wait()
        ticks_s.append(clock.now_s())
    assert ticks_s == pytest.approx([1.1, 1.2, 1.3])
    assert pacer.health() == pytest.approx({"ticks": 3, "overruns": 1, "worst_lateness_s": 0.93})


def test_only_sustained_lateness_is_a_fault():
    clock = SimulatedClock()
    pacer = Pacer(clock, 0.1)

    def work(duration_s, ticks):
        for _ in range(ticks):
            clock.sleep(duration_s)
            pacer.wait()

    for _ in range(5):
        work(0.15, ticks=19)
        work(0.01, ticks=1)
    with pytest.raises(RobotFault, match="100 ms deadline"):
        work(0.15, ticks=20)
