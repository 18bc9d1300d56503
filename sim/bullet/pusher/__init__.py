"""The box-pusher in PyBullet."""
