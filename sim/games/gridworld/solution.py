"""The exact values of a grid world, by value iteration (Bellman, 1957)."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from trundle.robot.arrays import Floats, constant
from trundle.robot.errors import InputError
from trundle.sim.games.gridworld.grid import Mask, Move
from trundle.sim.games.gridworld.settings import GridSettings

MOST_SWEEPS = 100_000
SETTLED, TIED = 1e-12, 1e-9  # As shares of the greatest value.


class Solution(NamedTuple):
    utilities: Floats  # U*, by cell.
    best_moves: Mask  # By cell and move. Several may tie.


@lru_cache(maxsize=4)
def solve(world: GridSettings) -> Solution:
    """Repeat U(s) = R(s) + gamma * the greatest, over a, of the sum of T(s, a, s') U(s')."""
    grid, rewards, chances = world.cells(), world.rewards(), _chances(world.slip)
    discounts = np.where(grid.exits, 0.0, world.gamma)
    utilities = _first_guess(world)
    for _ in range(MOST_SWEEPS):
        futures = chances @ utilities[grid.neighbours]
        before, utilities = utilities, rewards + discounts * futures.max(axis=0)
        scale = abs(utilities).max()
        if abs(utilities - before).max() <= SETTLED * scale:
            best = futures >= futures.max(axis=0) - TIED * scale
            return Solution(constant(utilities), constant(best.T, bool))
    raise InputError(
        f"this grid's exact values had not settled after {MOST_SWEEPS:,} sweeps, because its best "
        "policy takes so long to leave. Lower world.gamma or world.step_reward."
    )


def _chances(slip: float) -> Floats:
    """Return the chance of going each way, by the move that was meant."""
    meant = np.eye(len(Move))
    return (1 - slip) * meant + slip / 2 * (np.roll(meant, 1, 0) + np.roll(meant, -1, 0))


def _first_guess(world: GridSettings) -> Floats:
    """Start from the worth of never leaving, which sweeps would be slowest to find."""
    grid = world.cells()
    if world.gamma < 1:
        return np.where(grid.exits, grid.payoffs, world.step_reward / (1 - world.gamma))
    # If steps are free too, a guess that is too high stays so. Zero is sure only where one can
    # keep clear of every exit for ever.
    safe, chances = ~grid.exits & (world.step_reward == 0), _chances(world.slip)
    while (lost := safe & (chances @ ~safe[grid.neighbours]).all(axis=0)).any():
        safe &= ~lost
    return np.where(safe, 0.0, grid.payoffs.min())
