"""What `check` finds out, and how a switch, a motor and an encoder are judged."""

import math
from typing import NamedTuple


class Finding(NamedTuple):
    subject: str
    ok: bool | None  # None if it could not be told.
    detail: str
    remedy: str = ""

    def __str__(self) -> str:
        verdict = {True: "ok", False: "FAIL", None: "?"}[self.ok]
        line = f"{verdict:<5} {self.subject:<17} {self.detail}"
        return f"{line}\n{'':<24}{self.remedy}" if self.remedy else line


def judged(subject: str, ok: bool | None, detail: str, remedy: str) -> Finding:
    """Return a finding that keeps its remedy only if one is called for."""
    return Finding(subject, ok, detail, "" if ok else remedy)


def switch(subject: str, felt: bool | None, remedy: str) -> Finding:
    """Judge a switch that was released, by whether a press was `felt`."""
    if felt is None:
        return Finding(subject, None, "released, and nobody is there to press it")
    return judged(subject, felt, "felt the press" if felt else "felt no press", remedy)


def motor(subject: str, seen: bool | None, moved: bool | None, reverse: str) -> Finding:
    """Judge a motor by what was `seen`, and by whether an encoder says that it `moved`."""
    if seen is None:
        return Finding(subject, None, "nobody watched it", "Run this at a terminal, without --yes.")
    if seen:
        return Finding(subject, True, "turns the right way")
    power = "Check the motor's supply and wires, and that nothing blocks it."
    if moved is None:
        remedy = f"If it went the other way: {reverse} If it stood still: {power}"
        return Finding(subject, False, "did not turn the right way", remedy)
    if moved:
        return Finding(subject, False, "turns the wrong way", reverse)
    return Finding(subject, False, "did not turn", power)


def counts_backward(seen: bool | None, counted_m: float, least_m: float) -> bool:
    """Return whether an encoder counted against a motion whose direction was seen."""
    return seen is not None and abs(counted_m) >= least_m and (counted_m > 0) != seen


def encoder(
    subject: str, seen: bool | None, counted_m: float, least_m: float, reverse: str
) -> Finding:
    """Judge an encoder's count during a motion that was `seen` to go forward, or not to."""
    detail = f"counted {counted_m * 1000:+.0f} mm"
    if not math.isfinite(counted_m) or abs(counted_m) < least_m:
        if seen is False:
            return Finding(subject, None, detail, "Mend the motor first.")
        return Finding(subject, False, detail, "If the motor ran, check the encoder's wires.")
    if seen is None:
        remedy = "It or its motor is reversed. To learn which, run this without --yes."
        return judged(subject, counted_m > 0, f"{detail} for a command forward", remedy)
    way = "forward" if seen else "backward"
    return judged(
        subject, not counts_backward(seen, counted_m, least_m), f"{detail} going {way}", reverse
    )
