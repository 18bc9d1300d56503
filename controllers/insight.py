"""Why a controller chooses as it does, found without disturbing it.

A stand-in for the controller acts once, and the part in it that makes the choice is overheard.
That part, or a user's class, has a method `appraise`. It takes the same arguments as its `act` or
`choose`, changes nothing, and returns one of:

    values, "what they are"      # One for each action. The highest is the best.
    None, "the reason"           # If it has no values.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from trundle.controllers.contract import Problem
from trundle.robot.arrays import Role, arrays_in
from trundle.robot.kernel import compiles

Appraisal = tuple[tuple[float, ...] | None, str]


class Insight(NamedTuple):
    values: tuple[float, ...] | None  # -inf: ruled out, or never tried. +inf: it must be tried.
    measure: str  # What the values are, such as "value". Empty if there are none.
    behaviour: str | None  # The one in control, if the task has any.
    action: Any  # The one that `reason` explains. None if a user's class was not asked.
    reason: str


def insight(
    controller: Any,
    observation: Any,
    problem: Problem,
    actions: Sequence[str],
    explore: bool = False,
    chosen: Any = None,
) -> Insight:
    """Explain the action that was `chosen`, or else the one that the controller likes best.

    It compiles nothing and writes to nothing, so another thread may call it during a run.
    """
    appraisal, choice = overhear(controller, observation, explore)
    if appraisal[0] is None and chosen is None:
        chosen = choice
    return explained(appraisal, observation, problem.behaviours, actions, chosen)


def explained(
    appraisal: Appraisal,
    observation: Any,
    behaviours: Sequence[str],
    actions: Sequence[str],
    chosen: Any,
) -> Insight:
    """Like `insight`, from what was overheard before the controller acted."""
    values, words = appraisal
    behaviour = behaviours[observation.behaviour] if behaviours else None
    if values is None:
        return Insight(None, "", behaviour, chosen, words)
    if len(actions) < len(values):  # A game need not name each of its legal moves.
        actions = [f"move {n}" for n in range(len(values))]
    action = int(np.argmax(values) if chosen is None else chosen)
    return Insight(values, words, behaviour, action, _reason(values, words, actions, action))


def _reason(values: tuple[float, ...], measure: str, names: Sequence[str], action: int) -> str:
    name, value = names[action], values[action]
    rivals = [n for n in range(len(values)) if n != action]
    if not rivals:
        return f"{name} is the only choice"
    rival = max(rivals, key=values.__getitem__)
    if value < values[rival]:
        return f"exploring with {name}, though {names[rival]} has the highest {measure}"
    if value == np.inf:
        return f"{name} has not been tried here yet"
    if value == values[rival]:
        return f"{name} ties with {names[rival]}, so it is a toss-up"
    if values[rival] == -np.inf:
        return f"{name} is the only one that is neither untried nor ruled out"
    against = f"{_figure(value)}, against {_figure(values[rival])} for {names[rival]}"
    return f"{name} has the highest {measure}: {against}"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.4g}"


def overhear(controller: Any, observation: Any, explore: bool) -> tuple[Appraisal, Any]:
    """Return how the controller weighs its choice and, if it has no values, what it chooses."""
    heard: list[Appraisal] = [(None, "the controller's own rule chose it")]
    if not compiles(controller):  # Ordinary code may do anything in `act`.
        if hasattr(controller, "appraise"):
            heard.append(_appraisal(controller, observation, explore))
        return heard[-1], None
    # What is learned or logged may be large, and acting does not change it.
    shared = {id(array) for _, array, role in arrays_in(controller) if role is not Role.MEMORY}
    rng = np.random.default_rng(0)

    def stand_in(thing: Any) -> Any:
        if isinstance(thing, np.random.Generator):
            return rng
        if isinstance(thing, np.ndarray) and thing.flags.writeable:
            return np.broadcast_to(thing, thing.shape) if id(thing) in shared else thing.copy()
        if not hasattr(thing, "_fields"):
            return thing
        twin = type(thing)(*map(stand_in, thing))
        return _Overheard(twin, heard) if hasattr(twin, "appraise") else twin

    with np.errstate(all="ignore"):  # Compiled code gives infinities silently too.
        twin = stand_in(controller)
        if hasattr(controller, "appraise"):  # Acting too would take as long again.
            appraisal = _appraisal(twin, observation, explore)
            if appraisal[0] is not None:
                return appraisal, None
        choice = twin.act(observation, explore)
    return heard[-1], choice


class _Overheard:
    """A part that notes its appraisal of each choice that it makes."""

    def __init__(self, part: Any, heard: list[Appraisal]) -> None:
        self._part = part
        self._heard = heard

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._part, name)
        if name not in ("act", "choose"):
            return member

        def choose(*args: Any) -> Any:
            appraisal = _appraisal(self._part, *args)
            choice = member(*args)
            self._heard.append(appraisal)  # Last, so that the outermost part has the last word.
            return choice

        return choose


def _appraisal(part: Any, *args: Any) -> Appraisal:
    """Ask a part, and copy its values: acting may change the array that they are in."""
    values, words = part.appraise(*args)
    return (None if values is None else tuple(map(float, values))), words
