"""Finds flat surfaces in sweeps of ranges. They are the only ruler that the robot has.

A wall is its distance from the robot's middle, and the bearing of its nearest point.
Arrays have a row for each sweep, and a column for each sonar.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trundle.robot.arrays import Floats, Ints
from trundle.robot.pusher import Body

LEAST_ECHOES = 3  # Any two lie on a line.
FURTHEST_M = 2.5
LEAST_FACING = math.cos(math.radians(65))
BEARINGS_RAD = np.radians(np.arange(-180, 180, 1.0))

Mask = NDArray[np.bool_]


class Walls(NamedTuple):
    distances_m: Floats
    bearings_rad: Floats

    def after(self, travels_m: Floats, turns_rad: Floats) -> "Walls":
        closings_m = travels_m * np.cos(self.bearings_rad)
        return Walls(self.distances_m - closings_m, self.bearings_rad - turns_rad)


class Sightings(NamedTuple):
    """The echoes that come from one wall."""

    ranges_m: Floats
    on_wall: Mask
    bearings_rad: Floats  # To the nearest degree.

    @property
    def counts(self) -> Ints:
        counts: Ints = self.on_wall.sum(axis=1)
        return counts

    def only(self, rows: Mask) -> "Sightings":
        return Sightings(self.ranges_m[rows], self.on_wall[rows], self.bearings_rad[rows])


class Ring:
    """A body's sonars. As in the simulators, each hears the ray that meets a wall most squarely."""

    def __init__(self, body: Body) -> None:
        rays = np.reshape(body.sonar_rays(), (-1, 3, 3))
        self._x_m, self._y_m, self._angles_rad = rays[:, 0, 0], rays[:, 0, 1], rays[:, :, 2]
        self._nearest_m = body.sonar_min_m

    def is_usable(self, ranges_m: Floats) -> Mask:
        return (ranges_m > self._nearest_m) & (ranges_m < FURTHEST_M)

    def sight(
        self, ranges_m: Floats, tolerance_m: float, expected_rad: Floats, leeway_rad: Floats
    ) -> Sightings:
        """Find in each sweep the wall that most echoes agree on, near an expected bearing."""
        facings, reaches_m = self._facings(BEARINGS_RAD), self._reaches_m(BEARINGS_RAD)
        on_wall, bearings_rad = np.zeros(ranges_m.shape, bool), np.zeros(len(ranges_m))
        for row, sweep_m in enumerate(np.where(self.is_usable(ranges_m), ranges_m, np.nan)):
            near = np.cos(BEARINGS_RAD - expected_rad[row]) >= np.cos(leeway_rad[row])
            heard = (facings > LEAST_FACING) & near[:, None]
            distances_m = np.where(heard, sweep_m * facings + reaches_m, np.nan)
            gaps = (distances_m[:, :, None] - distances_m[:, None, :]) / tolerance_m
            votes = np.fmax(0, 1 - gaps**2)  # By bearing, by the sonar voted for, by voter.
            bearing, sonar = divmod(int(votes.sum(axis=2).argmax()), len(sweep_m))
            on_wall[row], bearings_rad[row] = votes[bearing, sonar] > 0, BEARINGS_RAD[bearing]
        return Sightings(ranges_m, on_wall, bearings_rad)

    def walls(self, sightings: Sightings, scale: float) -> Walls:
        """Fit a line to each sighting's echoes, whose ranges are `scale` times the true ones."""
        ranges_m, on_wall, rough_rad = sightings
        rays_rad = self._off_normal_rad(rough_rad) + rough_rad[:, None]
        # Points are complex numbers, turned so that the wall is roughly straight ahead.
        points = self._x_m + 1j * self._y_m
        points = points + np.where(on_wall, ranges_m, 0) / scale * np.exp(1j * rays_rad)
        points *= np.exp(-1j * rough_rad)[:, None]
        centres = (points * on_wall).sum(axis=1) / np.maximum(on_wall.sum(axis=1), 1)
        tilts_rad = np.angle(-(on_wall * (points - centres[:, None]) ** 2).sum(axis=1)) / 2
        return Walls((centres * np.exp(-1j * tilts_rad)).real, rough_rad + tilts_rad)

    def view(self, walls: Walls) -> tuple[Floats, Floats]:
        """Return each sonar's range to its wall, and the angle in degrees at which it meets it."""
        facings = np.maximum(self._facings(walls.bearings_rad), 1e-3)
        gaps_m = walls.distances_m[:, None] - self._reaches_m(walls.bearings_rad)
        return gaps_m / facings, np.degrees(np.arcsin(facings))

    def _off_normal_rad(self, bearings_rad: Floats) -> Floats:
        """Return the angle from a wall's normal to each sonar's squarest ray."""
        offs_rad = self._angles_rad - bearings_rad[:, None, None]
        squarest = np.cos(offs_rad).argmax(axis=2, keepdims=True)
        return np.take_along_axis(offs_rad, squarest, axis=2)[:, :, 0]

    def _facings(self, bearings_rad: Floats) -> Floats:
        facings: Floats = np.cos(self._off_normal_rad(bearings_rad))
        return facings

    def _reaches_m(self, bearings_rad: Floats) -> Floats:
        """Return how much nearer to a wall each sonar sits than the robot's middle."""
        normals = np.column_stack([np.cos(bearings_rad), np.sin(bearings_rad)])
        reaches_m: Floats = normals @ np.array([self._x_m, self._y_m])
        return reaches_m
