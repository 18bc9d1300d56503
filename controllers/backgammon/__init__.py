"""Backgammon's task and players. They choose among afterstates, so they need no rules."""
