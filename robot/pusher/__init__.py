"""The box-pusher: up to eight sonars, BUMP and STUCK in; five moves out."""

from trundle.robot.pusher.base import Base, Echoes, Odometry, Scene
from trundle.robot.pusher.body import Body, Sonar
from trundle.robot.pusher.reading import Move, Reading
from trundle.robot.pusher.robot import PusherRobot

__all__ = ["Base", "Body", "Echoes", "Move", "Odometry", "PusherRobot", "Reading", "Scene", "Sonar"]
