"""What each rig looks like, for reports, the live view, Gymnasium and the README."""
