import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trundle.controllers.pusher.states import STATES, state_of
from trundle.robot.pusher import Body

EDGES = [math.nextafter(edge, towards) for edge in (0.46, 0.76) for towards in (0, edge, 1)]
ranges = st.tuples(*[st.sampled_from([0.0, *EDGES, math.inf]) | st.floats(0, 6)] * 8)


@given(ranges, st.booleans(), st.booleans())
def test_every_range_falls_in_one_gate_and_a_valid_state(ranges_m, bump, stuck):
    reading = Body().gates().reading(ranges_m, bump, stuck, 0, 0.0)
    assert reading.near == tuple(r < 0.46 for r in ranges_m)
    assert reading.far == tuple(0.46 <= r < 0.76 for r in ranges_m)
    bits = [*reading.near, *reading.far, bump, stuck]
    assert reading.bits == sum(bit << place for place, bit in enumerate(bits))
    assert 0 <= state_of(reading) < STATES


@pytest.mark.parametrize(("sonar", "bump"), [(2, False), (3, True), (4, True), (5, False)])
def test_the_sonar_rule_for_bump_looks_ahead_and_ignores_the_bumper(sonar, bump):
    gates = Body(bump="sonar").gates()
    ranges_m = tuple(0.04 if i == sonar else 0.06 for i in range(8))
    assert gates.reading(ranges_m, not bump, False, 0, 0.0).bump is bump
