"""Simulated worlds: compiled models in `fast`, PyBullet in `bullet`, and `games`.

What both simulators need of a rig is in the package of that rig's name.
"""

GRAVITY_M_PER_S2 = 9.81
