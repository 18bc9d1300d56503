"""Stumpy, a crawler with a two-joint arm: its pose and wheel encoder in; four moves out."""

from trundle.robot.stumpy.body import Body
from trundle.robot.stumpy.crawler import Angles, Crawler, Sample
from trundle.robot.stumpy.reading import Move, Pose, Reading
from trundle.robot.stumpy.robot import StumpyRobot

__all__ = ["Angles", "Body", "Crawler", "Move", "Pose", "Reading", "Sample", "StumpyRobot"]
