"""Each rig's entry joins its body, worlds, task, controllers and drivers."""

from pkgutil import resolve_name

from trundle.launch.rigs.rig import Rig
from trundle.robot.errors import InputError, unknown

RIGS = {
    "pusher": "trundle.launch.rigs.pusher:PusherRig",
    "cartpole": "trundle.launch.rigs.cartpole:CartPoleRig",
    "stumpy": "trundle.launch.rigs.stumpy:StumpyRig",
    "gridworld": "trundle.launch.rigs.gridworld:GridWorldRig",
    "menace": "trundle.launch.rigs.menace:MenaceRig",
    "backgammon": "trundle.launch.rigs.backgammon:BackgammonRig",
    "devilstick": "trundle.launch.rigs.devilstick:DevilStickRig",
    "helicopter": "trundle.launch.rigs.helicopter:HelicopterRig",
}


def rig_named(name: str) -> type[Rig]:
    if name not in RIGS:
        raise InputError(unknown("rig", name, RIGS))
    rig: type[Rig] = resolve_name(RIGS[name])
    return rig
