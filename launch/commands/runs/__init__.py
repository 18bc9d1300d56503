"""`train` and `run`."""
