"""Five stores for more states than a table could hold. Each sees a state as a point."""
