"""Grid worlds, typed as text and solved exactly."""
