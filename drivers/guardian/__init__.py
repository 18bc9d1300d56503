"""A second process that holds the port, and stops the robot if the controller falls silent.

That process imports this file, so it stays empty.
"""
