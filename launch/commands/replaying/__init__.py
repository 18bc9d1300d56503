"""What can be done with a step log: replay it, learn from it, or export it."""
