"""MENACE: matchboxes of beads learn noughts and crosses."""
