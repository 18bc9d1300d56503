"""Someone else's Gymnasium environment, as a rig."""
