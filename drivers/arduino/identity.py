"""Refuses a board whose sketch was not written for this launch file."""

from trundle.drivers.arduino.protocol import VERSION, Info, Rig
from trundle.robot.errors import InputError

UPLOAD = "Write the sketch with `trundle firmware LAUNCH`, and upload it."

_RIG_NAMES = {rig.value: rig.name.lower() for rig in Rig}


def check_version(found: int) -> None:
    if found != VERSION:
        raise InputError(
            f"the board speaks another protocol: expected version {VERSION}, found {found}. "
            + UPLOAD
        )


def check_identity(expected: Info, found: Info) -> None:
    differences = [
        f"{field}: expected {wanted}, found {given}"
        for field, wanted, given in zip(Info._fields, _shown(expected), _shown(found), strict=True)
        if wanted != given
    ]
    if differences:
        raise InputError(
            f"the board's sketch does not fit this launch file ({'; '.join(differences)}). "
            f"Check that this is the right board. {UPLOAD}"
        )


def _shown(info: Info) -> tuple[object, ...]:
    return _RIG_NAMES.get(info.rig, info.rig), *info[1:-1], repr(info.name)
