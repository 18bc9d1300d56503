"""What a box-pusher has learned: its values by gate, and the gaps in its experience."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from trundle.controllers.contract import Agent
from trundle.controllers.learning.learner import Step
from trundle.controllers.pusher.boxes import Turns
from trundle.controllers.pusher.states import FAR, NEAR, NOTHING, STATES, digits
from trundle.launch.pictures.knowledge import (
    array_named,
    favourite,
    lessons,
    never_learned,
    values_at,
)
from trundle.launch.pictures.palette import INK, UNKNOWN
from trundle.robot.pusher import Body, Move, Reading
from trundle.robot.pusher.reading import CENTRE, FORWARD, SONARS

if TYPE_CHECKING:
    from matplotlib.figure import Figure


CONTACTS = ("touching nothing", "BUMP", "STUCK", "BUMP and STUCK")  # As a state numbers them.
GATES = {NOTHING: "clear", FAR: "FAR", NEAR: "NEAR"}
MOVES = [move.name for move in Move]


def draw_values(figure: "Figure", agent: Agent, body: Body) -> None:
    """Show which move each gate speaks for, on its own, in each kind of contact."""
    from matplotlib import colormaps

    gates = [(None, NOTHING), *((s, gate) for gate in (FAR, NEAR) for s in range(len(body.sonars)))]
    contacts, across = (0, 1, 3), len(MOVES) + 1  # A blank column parts the blocks.
    gains = np.full((len(gates), across * len(contacts) - 1), np.nan)
    titles, best = [], []
    for block, contact in enumerate(contacts):
        for row, (sonar, gate) in enumerate(gates):
            values, behaviour = values_at(agent, _reading(body, sonar, gate, contact), MOVES)
            if (move := favourite(values)) is not None:
                gains[row, across * block :][: len(MOVES)] = values - np.nanmean(values)
                best.append((across * block + move, row))
            if sonar is None:
                titles.append(CONTACTS[contact] + (f": the {behaviour}" if behaviour else ""))
    if not best:
        return
    figure.set_size_inches(10, 6)
    figure.set_layout_engine("none")  # Fixed margins are quicker.
    axes, key = figure.add_axes((0.14, 0.15, 0.76, 0.8)), figure.add_axes((0.92, 0.15, 0.015, 0.8))
    most = float(np.nanpercentile(abs(gains), 97)) or 1
    colours = colormaps["RdBu"].with_extremes(bad=UNKNOWN)
    places = range(gains.shape[1]), range(len(gates))
    # Not imshow, whose resampling takes 25 MB.
    image = axes.pcolormesh(*places, gains, cmap=colours, vmin=-most, vmax=most)
    axes.invert_yaxis()
    figure.colorbar(image, key, label="value, less the mean of the five moves")
    dots = np.array(best)
    axes.scatter(dots[:, 0], dots[:, 1], s=28, c="white", edgecolors=INK)
    for block, title in enumerate(titles):
        axes.text(across * block + len(MOVES) // 2, -0.8, title, ha="center", weight="bold")
        if block:
            axes.axvspan(across * block - 1.5, across * block - 0.5, color="white")
    axes.hlines([0.5, len(body.sonars) + 0.5], -0.5, gains.shape[1] - 0.5, "white", linewidth=3)
    columns = [column for column in range(gains.shape[1]) if column % across < len(MOVES)]
    axes.set_xticks(columns, [name.lower().replace("_", "\n") for name in MOVES] * 3, size=8)
    names = ["no gate" if s is None else f"{GATES[gate]} {_place(body, s)}" for s, gate in gates]
    axes.set_yticks(range(len(gates)), names)
    axes.spines[:].set_visible(False)
    axes.set_xlabel(
        "Each row has one gate on, after a step forward. In contact the middle sonars are NEAR too."
        "\nA dot marks the move that it would make. Grey is ruled out, or not learned."
    )


def gaps(agent: Agent, body: Body) -> tuple[Sequence[str], int] | None:
    """Return what was never learned from, in the terms in which the controller learns."""
    counts, controller = lessons(agent), agent.controller
    if counts is None or agent.problem.states != STATES:
        return None
    gates, _ = digits()
    empty_slots = [slot for slot, sonar in enumerate(body.slots) if sonar is None]
    possible = ~gates[:, empty_slots].any(axis=1)
    for slot in range(1, SONARS):  # A sonar that points straight ahead fills two slots.
        if body.slots[slot] == body.slots[slot - 1]:
            possible &= gates[:, slot] == gates[:, slot - 1]
    states, slots = np.flatnonzero(possible), list(range(SONARS))
    if isinstance(controller, Turns):
        boxes, firsts = np.unique(controller.box_of[states], return_index=True)
        counts = counts.reshape(controller.behaviours, -1).sum(axis=0)[boxes]
        states, slots = states[firsts], [slot for slot in slots if CENTRE >> slot & 1]
    elif len(counts) % STATES == 0:
        counts = counts.reshape(-1, STATES).sum(axis=0)[states]
    elif (steps := array_named(agent, "remembered")) is not None and not steps[-1].any():
        # Its values are shared between states, so only its replay memory tells where it has been,
        # until that is full.
        met = steps[steps.any(axis=1), Step._fields.index("state")].astype(int) % STATES
        counts = np.bincount(met, minlength=STATES)[states].astype(float)
    else:
        return None
    return never_learned(counts, lambda n: _described(body, states[n], slots))


def _described(body: Body, state: int, slots: Sequence[int]) -> str:
    contact, sweep = divmod(state, 3**SONARS)
    gates = {body.slots[slot]: sweep // 3**slot % 3 for slot in slots}
    on = [f"{GATES[gate]} {_place(body, s)}" for s, gate in gates.items() if gate and s is not None]
    return ", ".join([CONTACTS[contact], *on])


def _place(body: Body, sonar: int) -> str:
    angle_deg = body.sonars[sonar].angle_deg
    return f"{abs(angle_deg):g}° {'left' if angle_deg > 0 else 'right'}" if angle_deg else "ahead"


def _reading(body: Body, sonar: int | None, gate: int, contact: int) -> Reading:
    gates = [NOTHING] * SONARS
    for slot, seated in enumerate(body.slots):
        if seated is not None:
            touched = contact != 0 and CENTRE >> slot & 1
            if seated == sonar:
                gates[slot] = gate
            elif touched:
                gates[slot] = NEAR
    range_m = {NOTHING: math.inf, FAR: (body.near_m + body.far_m) / 2, NEAR: body.near_m / 2}
    near, far = (sum(1 << s for s in range(SONARS) if gates[s] == kind) for kind in (NEAR, FAR))
    bump, stuck = bool(contact & 1), bool(contact & 2)
    ranges_m = tuple(range_m[gate] for gate in gates)
    return Reading(ranges_m, near, far, bump, stuck, FORWARD, 0.0 if stuck else body.step_m)
