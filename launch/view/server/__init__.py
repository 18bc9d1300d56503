"""The process that draws and serves the live view. It imports nothing of the run's."""
