"""Compares the moves that the wheels report with those that the walls show."""

import math
from functools import partial

import numpy as np
from scipy.special import expit

from trundle.launch.calibration import link
from trundle.launch.calibration.fitting import SIGMAS_PER_MEDIAN, Series, Unknown, Values
from trundle.launch.calibration.record import Record
from trundle.launch.calibration.rigs.pusher.walls import LEAST_ECHOES, Ring, Walls
from trundle.launch.calibration.settings import setting_to_fit, usual
from trundle.launch.config.config import Config
from trundle.robot import InputError
from trundle.robot.arrays import Floats, Ints
from trundle.robot.pusher import Body, Reading
from trundle.robot.pusher.reading import FORWARD

SLIP, GAIN, REFLECTANCE = "world.wheel_slip", "world.motor_gain", "world.wall_reflectance"
NOISE, DROPOUTS = "world.sonar_noise_m", "world.sonar_dropout_share"
BLIND, GLANCING = "world.sonar_blind_m", "world.sonar_glancing_deg"

MOVES_PER_STRETCH = 4
LEAST_MOVES_SEEN = 7  # So that there are four of one kind.
FLATNESS_M = 0.015  # Of a wall's echoes, before noise.
VEER_RAD = math.radians(8)  # How far the bearing of one wall may seem to change by itself.
MOST_MISMATCH = 0.6  # Of a move. Beyond it, the wall seen afterwards is taken to be another.
WALL_GOES_ON_M = 1.2  # A wall is trusted to reach as far as a sonar's range of this.
BLIND_EDGE_M, GLANCING_EDGE_DEG = 0.01, 1.5  # Soft edges give the fit a slope to follow.

FILTERED = "As the driver passes it on, which is what a policy meets."
STEERED = "Each move is steered to its goal by the encoders, which hides it."
TIMED = "Without encoders only their product shows, and world.motor_gain takes it in."
PUSHED = "No sensor measures a force. Weigh the robot and a box, and pull the box with a scale."
MEASURED = "Only changes of range are compared. Hold a box at a measured distance."
AMONG_BOXES = "Among boxes the robot cannot tell what is a wall. The routine can: use --port."
LOADS = ("robot.mass_kg", "world.box_mass_kg", "world.floor_friction", "world.contact_friction")


class PusherStudy:
    def __init__(self, config: Config, record: Record) -> None:
        self._body: Body = config.rig.body
        self._record, self._ring = record, Ring(self._body)
        self._usual = {key: usual(config, key) for key in (SLIP, REFLECTANCE, GLANCING)}
        self._dead_band_m_per_s = usual(config, "world.dead_band_m_per_s")
        moves = [move for move in record.moves() if _is_free(*move)]
        if not moves:
            raise InputError(
                "it shows no motion: the robot never moved freely. "
                "Check the motors with `trundle check`, and give it room."
            )
        self._jolts_m, self._jolt_stretches = self._jolts(moves)
        self._follow_walls(moves)
        self.unknowns, self.remarks = self._what_can_be_known(config)

    def compare(self, values: Values) -> list[Series]:
        values = {**self._usual, **values}
        scale = 1 / math.sqrt(values[REFLECTANCE]) if self._body.sensor == "light" else 1.0
        before = self._ring.walls(self._before, scale)
        simulated = before.after(*self._made(values))
        series = self._motion(before, simulated, scale, values[NOISE])
        noise_m = np.full_like(self._jolts_m, values[NOISE])
        return [
            *series,
            self._echoes(simulated, scale, values),
            Series("noise, m", self._jolts_m, noise_m, self._jolt_stretches, 0.001, False),
            link.round_trips(self._record, values),
        ]

    def _what_can_be_known(self, config: Config) -> tuple[list[Unknown], dict[str, str]]:
        unknown = partial(setting_to_fit, config)
        body = self._body
        unknowns = [
            link.delay(config),
            unknown(SLIP, 0, 0.6, 0.15, 0.01) if body.encoders else unknown(GAIN, 0.3, 2.5, 0.3),
            unknown(NOISE, 0, 0.2, 0.03, 0.001),
            unknown(DROPOUTS, 0, 0.8, 0.15, 0.01),
            unknown(BLIND, 0, body.near_m, body.near_m / 3, BLIND_EDGE_M)._replace(rugged=True),
        ]
        remarks = dict.fromkeys(LOADS, PUSHED) | {"world.sonar_offset_m": MEASURED}
        remarks |= dict.fromkeys((NOISE, DROPOUTS), FILTERED)
        hidden = (GAIN if body.encoders else SLIP, "world.dead_band_m_per_s")
        remarks |= dict.fromkeys(hidden, STEERED if body.encoders else TIMED)
        of_walls = [unknown(GLANCING, 0, 70, 15, GLANCING_EDGE_DEG)._replace(rugged=True)]
        of_walls += [unknown(REFLECTANCE, 0.2, 4, 1)] if body.sensor == "light" else []
        if self._record.without_boxes:
            return unknowns + of_walls, remarks
        return unknowns, remarks | {each.key: AMONG_BOXES for each in of_walls}

    def _ranges_m(self, readings: list[Reading]) -> Floats:
        slots = [self._body.slots.index(sonar) for sonar in range(len(self._body.sonars))]
        return np.array([reading.ranges_m for reading in readings])[:, slots]

    def _jolts(self, moves: list[tuple[Reading, Reading]]) -> tuple[Floats, Ints]:
        """Return numbers whose mean is the ranges' noise, and the stretch of each.

        On a straight run a range to anything flat changes steadily, so what is left is noise.
        """
        first_m, last_m = (self._ranges_m(list(ends)) for ends in zip(*moves, strict=True))
        usable = self._ring.is_usable(first_m) & self._ring.is_usable(last_m)
        travels_m = np.array([after.travel_m for _, after in moves])[:, None]
        changes_m = np.where(usable, last_m, np.nan) - first_m
        slopes = changes_m / np.where(travels_m > 0, travels_m, np.nan)
        joined = [moves[n][1] is moves[n + 1][0] for n in range(len(moves) - 1)]
        jolts_m = abs(np.diff(slopes, axis=0) * travels_m[1:]) / math.sqrt(6)
        jolts_m[~np.array(joined, bool)] = np.nan
        known_m = jolts_m[np.isfinite(jolts_m)]
        # Far larger ones come from the edges of things.
        most_m = 4 * SIGMAS_PER_MEDIAN * np.median(known_m) + 0.003 if len(known_m) else 0
        rows, sonars = np.nonzero(jolts_m <= most_m)
        return jolts_m[rows, sonars] * math.sqrt(math.pi / 2), rows // MOVES_PER_STRETCH

    def _follow_walls(self, moves: list[tuple[Reading, Reading]]) -> None:
        """Find a wall before each move, and the same one after it."""
        ring = self._ring
        tolerance_m = FLATNESS_M + 2.5 * (self._jolts_m.mean() if len(self._jolts_m) else 0)
        first_m, last_m = (self._ranges_m(list(ends)) for ends in zip(*moves, strict=True))
        before = ring.sight(first_m, tolerance_m, np.zeros(len(moves)), np.full(len(moves), np.pi))
        seen = before.found
        self._before, self._stretches = before.only(seen), np.flatnonzero(seen) // MOVES_PER_STRETCH
        self._travels_m = np.array([after.travel_m for _, after in moves])[seen]
        self._turns_rad = np.array([after.turn_rad for _, after in moves])[seen]
        self._forward = np.array([after.action == FORWARD for _, after in moves])[seen]

        expected = ring.walls(self._before, 1.0).after(self._travels_m, self._turns_rad)
        leeway_rad = VEER_RAD + MOST_MISMATCH * abs(self._turns_rad)
        self._after = ring.sight(last_m[seen], tolerance_m, expected.bearings_rad, leeway_rad)
        off_m = abs(ring.walls(self._after, 1.0).distances_m - expected.distances_m)
        self._followed = self._after.found & (off_m < tolerance_m + MOST_MISMATCH * self._travels_m)
        if self._followed.sum() < LEAST_MOVES_SEEN:
            raise InputError(
                f"in too few moves did {LEAST_ECHOES} sonars see one flat surface, so nothing "
                "shows the robot's motion. Check the sonars, and start nearer to a bare wall."
            )

        ranges_m, _ = ring.view(expected)
        beyond_m, slack_m = self._after.ranges_m - ranges_m, ranges_m / 3 + tolerance_m
        self._heard = abs(beyond_m) < slack_m
        # An echo from further off means that the wall gave none, unless the wall was only a box.
        lost = beyond_m > slack_m if self._record.without_boxes else np.isinf(beyond_m)
        near = ranges_m < min(WALL_GOES_ON_M, 0.7 * self._body.sonar_max_m)
        self._aimed = near & (self._heard | lost)

    def _made(self, values: Values) -> tuple[Floats, Floats]:
        """Return the simulator's travel and turn for each move that the robot reported."""
        share = 1 - values[SLIP]
        if not self._body.encoders:
            share *= values[GAIN] * (1 - self._dead_band_m_per_s / self._body.speed_m_per_s)
        return share * self._travels_m, share * self._turns_rad

    def _motion(
        self, before: Walls, simulated: Walls, scale: float, noise_m: float
    ) -> list[Series]:
        sensed = self._ring.walls(self._after, scale)
        ahead, turning = self._followed & self._forward, self._followed & ~self._forward
        closings_m = [(before.distances_m - end.distances_m)[ahead] for end in (sensed, simulated)]
        turns_deg = [
            np.angle(np.exp(1j * (before.bearings_rad - end.bearings_rad)), deg=True)[turning]
            for end in (sensed, simulated)
        ]
        return [
            Series(
                "step towards a wall, m",
                closings_m[0],
                closings_m[1],
                self._stretches[ahead],
                precision=0.002,
                noise=noise_m,
            ),
            Series("turn, degrees", turns_deg[0], turns_deg[1], self._stretches[turning], 0.5),
        ]

    def _echoes(self, simulated: Walls, scale: float, values: Values) -> Series:
        """Compare whether each sonar that was aimed at the wall heard it, with the odds of that."""
        ranges_m, angles_deg = self._ring.view(simulated)
        odds = (
            (1 - values[DROPOUTS])
            * expit((scale * ranges_m - values[BLIND]) / BLIND_EDGE_M)
            * expit((self._body.sonar_max_m - scale * ranges_m) / BLIND_EDGE_M)
            * expit((angles_deg - values[GLANCING]) / GLANCING_EDGE_DEG)
        )
        heard = self._heard.astype(float)
        rows, sonars = np.nonzero(self._aimed)
        return Series(
            "echoes", heard[rows, sonars], odds[rows, sonars], self._stretches[rows], 0.1, False
        )


def _is_free(before: Reading, after: Reading) -> bool:
    """Say whether a move was made, the short way round, with nothing in its way."""
    touched = before.bump or after.bump or after.stuck
    return not touched and bool(after.travel_m or after.turn_rad) and abs(after.turn_rad) < math.pi
