"""The built-in rigs. Each has a folder here, which is loaded by name and never imported."""

from pkgutil import resolve_name
from typing import Any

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


def part_of(rig: Rig, member: str, lack: str) -> Any:
    """Import what a member of the rig names as module:NAME, or refuse with what the rig lacks."""
    if name := getattr(rig, member):
        return resolve_name(name)
    others = [other for other in RIGS if getattr(rig_named(other), member)]
    raise InputError(f"{rig.name} {lack}. Give a launch file for {' or '.join(others)}.")
