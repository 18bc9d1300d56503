"""Compares how far each move rolled the wheel, on the robot and in the simulator."""

import math
from functools import partial
from statistics import median

import numpy as np

from trundle.launch.commands.calibration import link
from trundle.launch.commands.calibration.fitting import Unknown, Values
from trundle.launch.commands.calibration.record import Record
from trundle.launch.commands.calibration.series import Series, samples_of
from trundle.launch.commands.calibration.settings import setting_to_fit, simulated, usual
from trundle.launch.config.config import Config
from trundle.launch.rigs.stumpy.calibration.replay import Replay
from trundle.robot import InputError
from trundle.robot.kernel import native
from trundle.robot.stumpy import Body
from trundle.sim.fast.stumpy.dragging import flawed_stumpy

NOISE = "world.encoder_noise_m"
MOVES_PER_STRETCH = 10
LEAST_ROLL_M, LEAST_ROLLS = 0.002, 4

REMARKS = {
    "world.wheel_slip": "It takes in any error of robot.wheel_radius_m and robot.upper_arm_m.",
    "robot.upper_arm_m": "Only ratios of lengths show, so this is the unit. Measure it.",
    **dict.fromkeys(
        ("world.tip_friction", "world.skid_friction", "world.wheel_friction"),
        "While tip and wheel grip, more friction changes nothing. world.wheel_slip takes in slip.",
    ),
    "world.encoder_step_m": "Take it from the encoder's counts.",
}


class StumpyStudy:
    def __init__(self, config: Config, record: Record) -> None:
        self._config, self._record = config, record
        body: Body = config.rig.body
        grid, moves = body.grid(), list(record.moves())
        if any(grid.after(before.pose, after.action) != after.pose for before, after in moves):
            raise InputError(
                "its poses do not follow from its moves. Give the launch file that it was run with."
            )
        firsts = {id(trial[0]) for trial in record.trials}
        self._poses = np.array([grid.number(b.pose) if id(b) in firsts else -1 for b, _ in moves])
        self._moves = np.array([after.action for _, after in moves])
        self._travels_m = np.array([after.travel_m for _, after in moves])
        self._stretches = np.arange(len(moves)) // MOVES_PER_STRETCH
        stayed = np.array([before.pose == after.pose for before, after in moves])
        self._at_rest = stayed & np.roll(stayed, 1)  # After one such move it may still be rolling.
        if np.sum(abs(self._travels_m[~stayed]) > LEAST_ROLL_M) < LEAST_ROLLS:
            raise InputError(
                "it shows no motion of the wheel. Check the servos and the encoder with "
                "`trundle check`, and that the tip reaches the floor."
            )
        self._delay_s = median(record.delays_s) if record.delays_s else usual(config, link.KEY)
        self.unknowns, self.remarks = self._unknowns(), REMARKS

    def compare(self, values: Values) -> list[Series]:
        # Travel says little of the delay, and must not outvote the link's own measurement.
        body, ground = simulated(self._config, {**values, link.KEY: self._delay_s})
        if self._record.through_driver:
            body = body.limited_to(self._config.limits)
        ground = ground.model_copy(update={"encoder_step_m": 0.0})  # Steps would have no slope.
        model = flawed_stumpy(body, ground, np.random.default_rng(0))
        travels_m = np.empty_like(self._travels_m)
        native(Replay(model)).run(self._poses, self._moves, travels_m)
        resting, moving = self._at_rest, ~self._at_rest
        jolts_m = abs(self._travels_m[resting]) * math.sqrt(math.pi) / 2  # Their mean is the noise.
        return [
            Series(
                "travel in a move, m",
                self._travels_m[moving],
                travels_m[moving],
                self._stretches[moving],
                precision=5e-4,
                noise=math.sqrt(2) * values[NOISE],
            ),
            samples_of("noise, m", jolts_m, values[NOISE], self._stretches[resting], 1e-4),
            link.round_trips(self._record, values),
        ]

    def _unknowns(self) -> list[Unknown]:
        unknown = partial(setting_to_fit, self._config)

        def length(key: str) -> Unknown:
            length_m = usual(self._config, key)
            bounds_m = 0.6 * length_m, 1.5 * length_m
            return unknown(key, bounds_m, spread=length_m / 5, least_margin=0.085 * length_m)

        return [
            link.delay(self._config),
            length("robot.shoulder_z_m"),
            length("robot.forearm_m"),
            unknown("world.motor_gain", (0.4, 1.6), spread=0.2),
            unknown("world.dead_band_deg", (0, 7), spread=3, least_margin=0.2),
            unknown("world.wheel_slip", (0, 0.8), spread=0.2, least_margin=0.08),
            unknown(NOISE, (0, 0.01), spread=0.002, least_margin=1e-4),
        ]
