"""The box-pusher in the plane."""
