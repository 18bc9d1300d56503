"""The box-pusher's features and reward for `actor-critic`, from its readings and its memory."""

import math
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from pydantic import Field

from trundle.controllers.contract import Problem, Recipe
from trundle.controllers.learning.actor_critic import ActorCritic, ActorCriticSettings
from trundle.controllers.learning.network import Singles
from trundle.controllers.pusher.chart import Chart, chart
from trundle.controllers.pusher.pushes import Pushes, pushes
from trundle.controllers.pusher.task import Observation
from trundle.robot.arrays import Floats, constant
from trundle.robot.kernel import kernel, part
from trundle.robot.pusher import Body, Move, Reading
from trundle.robot.pusher.reading import FORWARD, NO_MOVE, SONARS

MOVES = len(Move)
LOOKS = constant(  # The directions in which the distance to the walls is given.
    [(math.cos(a), math.sin(a)) for a in np.radians([0, 22, -22, 45, -45, 90, -90, 180])]
)
# The places in `recent`. The first four fade from step to step.
STUCK, PUSHING, TURNED, TURNING, BUMPED, PUSHED_M, GAINED_M = range(7)
# Where each group of features begins.
ECHOES, WALLS, CONTACT, PAST, FEATURES = accumulate((0, 4 * SONARS, len(LOOKS) + 2, 6, MOVES + 4))


@part
class PusherFeatures(NamedTuple):
    """Each feature is scaled to about -1 to 1, by lengths of the robot's own."""

    chart: Chart
    pushes: Pushes
    last_ranges_m: Floats
    recent: Floats
    near_m: float
    sonar_max_m: float
    step_m: float
    encoders: bool
    net_weight: float

    def describe(self, observation: Observation, features: Singles) -> None:
        reading = observation.reading
        self.remember(reading)
        self.echoes(reading, features[ECHOES:WALLS])
        self.walls(features[WALLS:CONTACT])
        self.contact(reading, features[CONTACT:PAST])
        self.past(reading, features[PAST:])

    def reward(self, task_reward: float) -> float:
        """Pay in metres. Paid for the path alone, a robot pushes one box round in a circle."""
        pushed_m, gained_m = self.recent[PUSHED_M], self.recent[GAINED_M]
        return float((1 - self.net_weight) * pushed_m + self.net_weight * gained_m)

    def remember(self, reading: Reading) -> None:
        recent, forward = self.recent, reading.action == FORWARD
        if reading.action == NO_MOVE:
            recent.fill(0.0)
            self.pushes.clear()
        pressing = forward and reading.bump and recent[BUMPED] > 0
        travel_m = self.believed_travel_m(reading, pressing)
        self.chart.follow(reading, travel_m)
        pushed_m = travel_m if pressing and not reading.stuck else 0.0
        recent[BUMPED], recent[PUSHED_M] = reading.bump, pushed_m
        recent[GAINED_M] = self.pushes.push(pushed_m, self.chart) if pushed_m > 0 else 0.0
        recent[STUCK] = 1.0 if reading.stuck else 0.85 * recent[STUCK]
        recent[PUSHING] = 0.9 * recent[PUSHING] + 0.2 * pushed_m / self.step_m
        # Not the turn that a push gives, which the fast model never shows.
        recent[TURNED] = 0.8 * recent[TURNED] + (0.0 if forward else 0.7 * reading.turn_rad)
        recent[TURNING] = 0.8 * recent[TURNING] + (0.0 if forward else 0.4)

    def believed_travel_m(self, reading: Reading, pressing: bool) -> float:
        """Without encoders, only the chart tells a push from leaning on a wall or a jammed box."""
        if self.encoders:
            return reading.travel_m
        at_wall = self.chart.clearance_m(1.0, 0.0) < self.chart.radius_m + self.pushes.size_m
        return 0.0 if reading.stuck or (pressing and at_wall) else reading.travel_m

    def echoes(self, reading: Reading, features: Singles) -> None:
        """Give each range at two scales, how like a box its echo is, and how it has changed."""
        touch_m = self.near_m / 10  # Ranges this short show how a pushed box is turned.
        for slot in range(SONARS):
            depth_m = self.chart.echo_depth_m(slot, reading.ranges_m[slot])
            range_m = min(reading.ranges_m[slot], self.sonar_max_m)
            last_m = range_m if reading.action == NO_MOVE else self.last_ranges_m[slot]
            self.last_ranges_m[slot] = range_m
            features[4 * slot] = 2 * _nearness(range_m, touch_m)
            features[4 * slot + 1] = 3 * _nearness(range_m, 2 * self.near_m) - 1.5
            features[4 * slot + 2] = 2 - 2 * _nearness(depth_m**2, (6 * self.step_m) ** 2)
            features[4 * slot + 3] = 1.5 * (range_m - last_m) / (range_m + last_m + touch_m)

    def walls(self, features: Singles) -> None:
        """Give the walls from memory, since a pushed box hides them."""
        for look in range(len(LOOKS)):
            clearance_m = self.chart.clearance_m(LOOKS[look, 0], LOOKS[look, 1])
            features[look] = 4 * _nearness(clearance_m, 8 * self.step_m) - 1.6
        cos, sin = self.chart.heading_among_walls()
        features[-2], features[-1] = cos / 2, sin / 2

    def contact(self, reading: Reading, features: Singles) -> None:
        ahead_m, left_m = self.pushes.moved(self.chart)
        scale_m = math.sqrt(ahead_m**2 + left_m**2) + self.pushes.size_m
        features[0] = 1.0  # The network's bias.
        features[1], features[2] = reading.bump, reading.stuck
        features[3] = self.recent[PUSHED_M] / self.step_m
        features[4], features[5] = ahead_m / scale_m, left_m / scale_m

    def past(self, reading: Reading, features: Singles) -> None:
        for move in range(MOVES):
            features[move] = reading.action == move
        for fading in (STUCK, PUSHING, TURNED, TURNING):
            features[MOVES + fading] = self.recent[fading]


@kernel
def _nearness(distance: float, half_at: float) -> float:
    """Fall from 1, at no distance, towards 0."""
    return half_at / (half_at + distance)


class PusherActorSettings(ActorCriticSettings):
    net_weight: float = Field(0.5, ge=0, le=1)
    """The share of the reward that is for a box's distance from its start, not for its path."""


def _build(
    problem: Problem, rng: np.random.Generator, settings: PusherActorSettings
) -> ActorCritic:
    body: Body = problem.body
    features = PusherFeatures(
        chart=chart(body),
        pushes=pushes(body),
        last_ranges_m=np.zeros(SONARS),
        recent=np.zeros(GAINED_M + 1),
        near_m=body.near_m,
        sonar_max_m=body.sonar_max_m,
        step_m=body.step_m,
        encoders=body.encoders,
        net_weight=settings.net_weight,
    )
    return settings.controller(features, FEATURES, problem.actions, rng)


ACTOR_CRITIC = Recipe(PusherActorSettings, _build, uses_states=False)
