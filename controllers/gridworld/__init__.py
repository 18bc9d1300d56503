"""The grid world's task, and its defaults for the general learners."""
