"""The tasks and players of the games and textbook worlds."""
