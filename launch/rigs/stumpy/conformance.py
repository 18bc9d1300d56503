"""What every Stumpy does."""

import pytest

from trundle.launch.testing.bench import Bench
from trundle.launch.testing.conformance.link import started
from trundle.launch.testing.conformance.scope import on, with_physics
from trundle.robot.stumpy import Move, Pose


def _to_the_end(bench: Bench, *moves: Move) -> float:
    """Take each joint to its end in turn, and return how far the wheel rolled."""
    repeats = max(bench.body.grid()) - 1
    return float(sum(bench.robot.step(move).travel_m for move in moves for _ in range(repeats)))


def test_each_move_turns_one_joint_and_stops_at_its_end(trundle_bench: Bench) -> None:
    robot = started(trundle_bench).robot
    _to_the_end(trundle_bench, Move.RAISE, Move.RETRACT)
    top = len(trundle_bench.body.shoulder_deg) - 1
    moves = (Move.RAISE, Move.RETRACT, Move.EXTEND, Move.LOWER)
    poses = [Pose(top, 0), Pose(top, 0), Pose(top, 1), Pose(top - 1, 1)]
    assert [robot.step(move).pose for move in moves] == poses


@with_physics
def test_a_pull_along_the_floor_rolls_it_forward(trundle_bench: Bench) -> None:
    started(trundle_bench)
    _to_the_end(trundle_bench, Move.RAISE, Move.EXTEND, Move.LOWER)
    assert _to_the_end(trundle_bench, Move.RETRACT) > 0.005


@on("bullet", "serial")
def test_the_encoder_agrees_with_the_distance_moved(trundle_bench: Bench) -> None:
    true_x_m = trundle_bench.truth.true_x_m
    started(trundle_bench)
    start_m = true_x_m()
    rolled_m = _to_the_end(trundle_bench, Move.RAISE, Move.EXTEND, Move.LOWER, Move.RETRACT)
    assert rolled_m == pytest.approx(true_x_m() - start_m, rel=0.2, abs=0.003)
