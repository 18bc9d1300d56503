"""Compares the moves that the wheels report with those that the walls show."""

import math
from functools import partial

import numpy as np

from trundle.launch.commands.calibration import link
from trundle.launch.commands.calibration.fitting import Unknown, Values
from trundle.launch.commands.calibration.record import Record
from trundle.launch.commands.calibration.series import SIGMAS_PER_MEDIAN, Series, samples_of
from trundle.launch.commands.calibration.settings import looked_up, setting_to_fit, usual
from trundle.launch.config.config import Config
from trundle.launch.rigs.pusher.calibration.echoes import Echoes, echoes
from trundle.launch.rigs.pusher.calibration.walls import LEAST_ECHOES, Ring, Walls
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
WILD_SHARE = 0.25  # Now and then a corner passes for a wall.
STEP, TURN = "step towards a wall, m", "turn, degrees"

FILTERED = "As the driver passes it on, which is what a policy meets."
STEERED = "Each move is steered to its goal by the encoders, which hides it."
TIMED = "Without encoders only their product shows, and world.motor_gain takes it in."
PUSHED = "No sensor measures a force. Weigh the robot and a box, and pull the box with a scale."
MEASURED = "Only changes of range are compared. Hold a box at a measured distance."
AMONG_BOXES = "Among boxes the robot cannot tell what is a wall. Run the routine without them."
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
        tolerance_m = FLATNESS_M + 2.5 * (self._jolts_m.mean() if len(self._jolts_m) else 0)
        self._follow_walls(moves, tolerance_m)
        self._echoes = self._expected_echoes(tolerance_m)
        self.unknowns, self.remarks = self._what_can_be_known(config)

    def compare(self, values: Values) -> list[Series]:
        values = {**self._usual, **values}
        scale = 1 / math.sqrt(values[REFLECTANCE]) if self._body.sensor == "light" else 1.0
        before = self._ring.walls(self._before, scale)
        steps_m, turns_deg = self._changes(before, self._ring.walls(self._after, scale))
        simulated_m, simulated_deg = self._changes(before, before.after(*self._made(values)))
        stretches, noise_m = self._stretches, values[NOISE]
        series = [
            Series(
                STEP,
                steps_m,
                simulated_m,
                stretches[self._steps],
                precision=0.002,
                noise=noise_m,
                wild_share=WILD_SHARE,
            ),
            Series(
                TURN,
                turns_deg,
                simulated_deg,
                stretches[self._turns],
                precision=0.5,
                wild_share=WILD_SHARE,
            ),
            self._echoes.compare(values[DROPOUTS], values[BLIND], values[GLANCING]),
            samples_of("noise, m", self._jolts_m, noise_m, self._jolt_stretches, precision=0.001),
            link.round_trips(self._record, values),
        ]
        if self._body.sensor == "light":
            series.append(self._flatness(before, scale))
        return series

    def _what_can_be_known(self, config: Config) -> tuple[list[Unknown], dict[str, str]]:
        unknown = partial(setting_to_fit, config)
        body = self._body
        # Such a robot has few sonars too, and now and then takes a corner for a wall.
        timed = unknown(GAIN, (0.3, 2.5), spread=0.3, least_margin_share=0.1)
        unknowns = [
            link.delay(config),
            unknown(SLIP, (0, 0.6), spread=0.15, least_margin=0.01) if body.encoders else timed,
            unknown(NOISE, (0, 0.2), spread=0.03, least_margin=0.001),
            unknown(DROPOUTS, (0, 0.8), spread=0.15, least_margin=0.01),
            unknown(BLIND, (0, body.near_m), body.near_m / 3, least_margin=0.015, rugged=True),
        ]
        remarks = dict.fromkeys(LOADS, PUSHED) | {"world.sonar_offset_m": MEASURED}
        remarks |= dict.fromkeys((NOISE, DROPOUTS), FILTERED)
        hidden = (GAIN if body.encoders else SLIP, "world.dead_band_m_per_s")
        remarks |= dict.fromkeys(hidden, STEERED if body.encoders else TIMED)
        of_walls = [unknown(GLANCING, (0, 70), spread=20, least_margin=4, rugged=True)]
        if body.sensor == "light":
            of_walls.append(unknown(REFLECTANCE, (0.2, 4), spread=1))
        if looked_up(self._record.launch, "world.boxes") == 0 and self._echoes.of_walls:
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

    def _follow_walls(self, moves: list[tuple[Reading, Reading]], tolerance_m: float) -> None:
        """Find a wall before each move, and the same one after it."""
        ring = self._ring
        first_m, last_m = (self._ranges_m(list(ends)) for ends in zip(*moves, strict=True))
        before = ring.sight(first_m, tolerance_m, np.zeros(len(moves)), np.full(len(moves), np.pi))
        seen = before.counts >= LEAST_ECHOES
        self._before, self._stretches = before.only(seen), np.flatnonzero(seen) // MOVES_PER_STRETCH
        self._travels_m = np.array([after.travel_m for _, after in moves])[seen]
        self._turns_rad = np.array([after.turn_rad for _, after in moves])[seen]
        forward = np.array([after.action == FORWARD for _, after in moves])[seen]

        expected = ring.walls(self._before, 1.0).after(self._travels_m, self._turns_rad)
        leeway_rad = VEER_RAD + MOST_MISMATCH * abs(self._turns_rad)
        self._after = ring.sight(last_m[seen], tolerance_m, expected.bearings_rad, leeway_rad)
        sensed = ring.walls(self._after, 1.0)
        off_m = abs(sensed.distances_m - expected.distances_m)
        # A robot with few sonars loses one as it turns. Two will do for a wall that is expected.
        enough = self._after.counts >= min(LEAST_ECHOES, len(self._body.sonars) - 1)
        followed = enough & (off_m < tolerance_m + MOST_MISMATCH * self._travels_m)
        across = abs(np.cos(expected.bearings_rad)) > 0.5  # A step along a wall shows nothing.
        # A corner that passes for a wall seems to turn along with the robot.
        off_cos = np.cos(sensed.bearings_rad - expected.bearings_rad)
        stayed = off_cos > np.cos(MOST_MISMATCH * self._turns_rad)
        self._steps, self._turns = followed & forward & across, followed & ~forward & stayed
        if np.sum(self._steps | self._turns) < LEAST_MOVES_SEEN:
            raise InputError(
                f"in too few moves did {LEAST_ECHOES} sonars see one flat surface, so nothing "
                "shows the robot's motion. Check the sonars, and start nearer to a bare wall."
            )

    def _expected_echoes(self, tolerance_m: float) -> Echoes:
        """Carry each wall through its move, at the share of a move that the walls usually show."""
        ring = self._ring
        before = ring.walls(self._before, 1.0)
        sensed, nominal = (
            np.concatenate(self._changes(before, end))
            for end in (
                ring.walls(self._after, 1.0),
                before.after(self._travels_m, self._turns_rad),
            )
        )
        share = np.median(sensed / (nominal + 1e-12))
        view = ring.view(before.after(share * self._travels_m, share * self._turns_rad))
        most_m = min(WALL_GOES_ON_M, 0.7 * self._body.sonar_max_m)
        return echoes(*view, self._after.ranges_m, self._stretches, most_m, tolerance_m)

    def _made(self, values: Values) -> tuple[Floats, Floats]:
        """Return the simulator's travel and turn for each move that the robot reported."""
        share = 1 - values[SLIP]
        if not self._body.encoders:
            share *= values[GAIN] * (1 - self._dead_band_m_per_s / self._body.speed_m_per_s)
        return share * self._travels_m, share * self._turns_rad

    def _changes(self, before: Walls, after: Walls) -> tuple[Floats, Floats]:
        """Return how much nearer each step came to its wall, and each turn in degrees."""
        closings_m = before.distances_m - after.distances_m
        turns_deg = np.angle(np.exp(1j * (before.bearings_rad - after.bearings_rad)), deg=True)
        return closings_m[self._steps], turns_deg[self._turns]

    def _flatness(self, walls: Walls, scale: float) -> Series:
        """Moves confuse slip with the scale of the ranges. But a wall looks flat at one scale."""
        ranges_m, on_wall, _ = self._before
        flat_m = scale * self._ring.view(walls)[0]
        stretches = self._stretches[np.nonzero(on_wall)[0]]
        return Series("range to a wall, m", ranges_m[on_wall], flat_m[on_wall], stretches, 0.001)


def _is_free(before: Reading, after: Reading) -> bool:
    """Say whether a move was made, the short way round, with nothing in its way."""
    touched = before.bump or after.bump or after.stuck
    return not touched and bool(after.travel_m or after.turn_rad) and abs(after.turn_rad) < math.pi
