"""The built-in rigs. Each has a folder here, which is loaded by name and never imported."""

from pkgutil import resolve_name

from trundle.launch.rigs.rig import Rig
from trundle.robot.errors import InputError, unknown

RIGS = {
    "pusher": "trundle.launch.rigs.pusher.rig:PusherRig",
    "cartpole": "trundle.launch.rigs.cartpole.rig:CartPoleRig",
    "stumpy": "trundle.launch.rigs.stumpy.rig:StumpyRig",
    "gridworld": "trundle.launch.rigs.gridworld.rig:GridWorldRig",
    "menace": "trundle.launch.rigs.menace.rig:MenaceRig",
    "backgammon": "trundle.launch.rigs.backgammon.rig:BackgammonRig",
    "devilstick": "trundle.launch.rigs.devilstick.rig:DevilStickRig",
    "helicopter": "trundle.launch.rigs.helicopter.rig:HelicopterRig",
}
GYM_RIG = "trundle.launch.rigs.gym.rig:gym_rig"  # Makes a rig of a Gymnasium environment.


def rig_named(name: str) -> type[Rig]:
    if name not in RIGS:
        raise InputError(unknown("rig", name, RIGS))
    rig: type[Rig] = resolve_name(RIGS[name])
    return rig


def rigs_with(member: str) -> list[str]:
    """Name the built-in rigs that set this member of `Rig`. It imports them all."""
    return [name for name in RIGS if getattr(rig_named(name), member)]
