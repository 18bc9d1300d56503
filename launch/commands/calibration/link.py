"""The delay of a robot that stops between moves. Its motion hides it, but its link shows it."""

import numpy as np

from trundle.launch.commands.calibration.fitting import Unknown, Values
from trundle.launch.commands.calibration.record import Record
from trundle.launch.commands.calibration.series import Series, samples_of
from trundle.launch.commands.calibration.settings import setting_to_fit
from trundle.launch.config.config import Config

KEY = "world.delay_s"
SHORTEST_PERIOD_S = 0.02  # Of any shipped driver.


def delay(config: Config) -> Unknown:
    """A round trip is timed only to about half the period at which the robot reports."""
    period_s = max(SHORTEST_PERIOD_S, config.serial.maker.lag_s if config.serial else 0)
    return setting_to_fit(
        config, KEY, (0, 1), spread=0.2, least_margin=period_s / 2, close_enough=period_s
    )


def round_trips(record: Record, values: Values) -> Series:
    measured_s = np.array(record.delays_s)
    return samples_of("delay, s", measured_s, values[KEY], np.arange(len(measured_s)), 0.002)
