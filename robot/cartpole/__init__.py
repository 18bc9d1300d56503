"""The cart-pole: four numbers in, a push to the left or the right out."""

from trundle.robot.cartpole.body import Body
from trundle.robot.cartpole.reading import Push, Reading, State
from trundle.robot.cartpole.robot import Cart, CartPoleRobot

__all__ = ["Body", "Cart", "CartPoleRobot", "Push", "Reading", "State"]
