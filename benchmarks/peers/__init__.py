"""Beside the peers

Each peer is run here, in turns with Trundle, on one core.
"""

SECTIONS = ()
QUICK = ()
