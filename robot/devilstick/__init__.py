"""The devil stick: five numbers as it reaches a hand in, the strength and place of a hit out."""

from trundle.robot.devilstick.body import Body
from trundle.robot.devilstick.reading import CONTROLS, Arrival, Hit, Reading

__all__ = ["CONTROLS", "Arrival", "Body", "Hit", "Reading"]
