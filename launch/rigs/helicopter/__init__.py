"""The helicopter: it hovers, upright or inverted, or flies a circle."""
