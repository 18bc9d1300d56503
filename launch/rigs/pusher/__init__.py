"""The box-pusher."""
