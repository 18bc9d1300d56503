"""What `actor-critic` makes of the pusher's readings, against the simulator's truth."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trundle.controllers.pusher import Observation
from trundle.controllers.pusher.features import ACTOR_CRITIC, FEATURES
from trundle.controllers.pusher.task import TASK
from trundle.launch import Launch, load_policy, train
from trundle.launch.config.config import configure
from trundle.robot.pusher import Body, Move, Reading
from trundle.robot.pusher.reading import FORWARD, LEFT_22, LEFT_45, NO_MOVE, RIGHT_45
from trundle.sim.pusher.geometry import rectangle

pytestmark = pytest.mark.usefixtures("uncompiled")

LOOK_ROUND = [LEFT_45] * 8
SMALL = {"controller.units": 16, "controller.batch_steps": 3}


def features_of(body, **settings):
    _, problem = TASK.build(body, TASK.settings(), None)
    rng = np.random.default_rng(0)
    return ACTOR_CRITIC.build(problem, rng, ACTOR_CRITIC.settings(**settings)).features


def describe(features, reading):
    values = np.full(FEATURES, np.nan, np.float32)
    features.describe(Observation(reading, 0, 0, ()), values)
    return values


class Scene:
    """The standard room, with the robot put in it, and one box turned square to the robot."""

    def __init__(self, robot, box, encoders=True, **settings):
        launch = Launch("pusher", settings={"world.boxes": 1, "robot.encoders": encoders})
        rig = configure(launch).rig
        self.model = rig.model(np.random.default_rng(0))
        self.features = features_of(rig.body, **settings)
        self.model.reset()
        self.floor = self.model.floor
        self.floor.pose[:] = robot
        self.floor.rects[0] = rectangle(*box, robot[2], 0.45, 0.45)
        self.reading = self.model.read()
        describe(self.features, self.reading)

    def earned_by(self, moves):
        earned_m = 0.0
        for move in moves:
            self.reading = self.model.step(move)
            describe(self.features, self.reading)
            earned_m += self.features.reward(0.0)
        return earned_m


@pytest.mark.parametrize("heading_rad", [0.0, 0.5, 2.2])
def test_a_look_round_finds_the_walls(heading_rad):
    scene = Scene((0.6, -0.4, heading_rad), (-0.7, 0.8))
    scene.earned_by(LOOK_ROUND)
    for quarter, true_m in enumerate([1.4, 2.4, 2.6, 1.6]):
        bearing_rad = quarter * math.pi / 2 - heading_rad
        found_m = scene.features.chart.clearance_m(math.cos(bearing_rad), math.sin(bearing_rad))
        assert found_m == pytest.approx(true_m, abs=0.15)


def test_a_box_is_told_from_a_wall_at_the_same_range():
    scene = Scene((1, 0, 0), (-0.225, 0))
    scene.earned_by(LOOK_ROUND)
    chart, wall_m = scene.features.chart, scene.reading.ranges_m[3]
    assert chart.echo_depth_m(3, wall_m) < 0.1
    scene.earned_by([LEFT_45] * 4)
    assert scene.reading.ranges_m[3] == pytest.approx(wall_m)
    assert chart.echo_depth_m(3, wall_m) > 1.5


@pytest.mark.parametrize(("net_weight", "true_m"), [(0, 1.2), (1, 0)])
def test_pushing_a_box_there_and_back_earns_path_and_no_net_distance(net_weight, true_m):
    scene = Scene((-0.38, 0, 0), (0, 0), net_weight=net_weight)
    earned_m = scene.earned_by([FORWARD] * 5)
    assert earned_m == pytest.approx(scene.floor.rects[0, 0], abs=0.03)
    side, corner = [FORWARD] * 4, [RIGHT_45] * 2
    round_it = [LEFT_45, LEFT_45, *side, *corner, *side, *side, *corner, *side, *corner]
    earned_m += scene.earned_by([*round_it, *[FORWARD] * 7])
    assert scene.floor.rects[0, 0] == pytest.approx(0, abs=0.05)
    assert earned_m == pytest.approx(true_m, abs=0.1)


def test_without_encoders_a_box_pays_and_a_wall_does_not():
    scene = Scene((-1.2, 0, 0.3), (-0.264, 0.29), encoders=False)
    assert scene.earned_by([*LOOK_ROUND, *[FORWARD] * 9]) == pytest.approx(0.48, abs=0.03)
    # With three sonars ahead, no distant echo shows that the robot stands still.
    features = features_of(Body(encoders=False, sonars=[{"angle_deg": a} for a in (40, 0, -40)]))
    ranges_m = (math.inf, math.inf, 0.04, 0.0, 0.0, 0.04, math.inf, math.inf)
    for move in [NO_MOVE, *[FORWARD] * 8]:
        describe(features, Reading(ranges_m, 0b111100, 0, True, False, move, 0.12 * (move + 1)))
        assert features.reward(0.0) == 0


def test_a_trial_begins_with_no_memory_of_the_last():
    scene = Scene((-0.38, 0, 0), (0, 0))
    first = scene.reading
    assert scene.earned_by([FORWARD] * 4 + [LEFT_22]) > 0
    assert list(describe(scene.features, first)) == list(describe(features_of(Body()), first))


readings = st.builds(
    Reading,
    ranges_m=st.tuples(*[st.floats(0, 50) | st.just(math.inf)] * 8),
    near_bits=st.just(0),
    far_bits=st.just(0),
    bump=st.booleans(),
    stuck=st.booleans(),
    action=st.integers(NO_MOVE, len(Move) - 1),
    travel_m=st.floats(-0.05, 0.15),
    turn_rad=st.floats(-1, 1),
)


@given(st.lists(readings, min_size=1, max_size=5))
def test_features_stay_small_whatever_is_sensed(sensed):
    features = features_of(Body(), units=1)
    for reading in sensed:
        assert np.abs(describe(features, reading)).max() < 5


def test_pusher_best_has_the_standard_room_and_body():
    best, standard = configure(Launch("pusher-best")), configure(Launch("pusher"))
    assert (best.rig.body, best.rig.world) == (standard.rig.body, standard.rig.world)
    assert best.controller.settings.cooling_steps == best.train.steps


@pytest.mark.parametrize(
    ("file", "place", "body"),
    [
        ("pusher-best", {"backend": "bullet"}, {}),
        ("pusher-best", {"backend": "mock"}, {"robot.sonars": [{"angle_deg": 0}]}),
        ("pusher-kit", {"port": "emulator"}, {}),
        ("pusher-create2", {"port": "emulator"}, {}),
    ],
)
def test_a_policy_from_fast_goes_on_learning_elsewhere(file, place, body):
    launch = Launch(file, controller="actor-critic", settings=SMALL | body)
    before = train(launch, steps=6, trials=0, out=None).learned
    launch = Launch(file, settings=body, **place)
    after = train(launch, steps=6, trials=0, start_from=before, guard=False, out=None).learned
    assert after.arrays["steps_learned"] == 12
    assert 0 < np.abs(after.arrays["weights"] - before.arrays["weights"]).max() < 0.02


def test_a_run_resumed_inside_a_trial_learns_what_an_unbroken_one_does():
    launch = Launch("pusher-best", settings=SMALL)
    whole = train(launch, steps=20, trials=0, out=None).learned
    half = train(launch, steps=10, trials=0)
    resumed = load_policy(train(launch, steps=10, trials=0, resume=half.run_dir).policy)
    assert np.array_equal(resumed.arrays["weights"], whole.arrays["weights"])
