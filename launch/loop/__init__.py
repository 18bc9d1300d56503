"""The one control loop, and its count of steps and trials."""
