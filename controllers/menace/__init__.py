"""MENACE, and the fixed players of noughts and crosses that it meets."""
