"""Which matchbox serves each position. Rotations and reflections share one."""

from typing import NamedTuple

import numpy as np

from trundle.controllers.menace.task import SQUARES
from trundle.robot.arrays import Ints, constant

NO_BOX = -1


class Cabinet(NamedTuple):
    """The first player's 304 boxes come first, in the order of its turns, then the second's 289."""

    boxes: Ints  # By position. The last move is forced, and has NO_BOX.
    marks: Ints  # By position: how many moves have been made.
    squares: Ints  # By position and colour of bead: the square that it stands for there.
    labels: Ints  # By box: its board. On that, each colour stands for the square of its number.
    colours: Ints  # By box and colour: 1 if it holds any. Moves that are alike share one.


def cabinet(boards: Ints, movers: Ints) -> Cabinet:
    """Sort the positions of a game, given each one's board and whose turn it is, if anyone's."""
    upright = np.arange(SQUARES).reshape(3, 3)
    views = np.array([np.rot90(s, n).ravel() for s in (upright, upright.T) for n in range(4)])
    seen_as = boards[:, views] @ 3 ** np.arange(SQUARES)  # By position and view.
    label, marks = seen_as.min(axis=1), np.count_nonzero(boards, axis=1)
    labels = np.unique(label[(movers > 0) & (marks < SQUARES - 1)])
    labels = labels[np.lexsort((marks[labels], movers[labels]))]
    boxes = np.full(len(boards), NO_BOX)
    boxes[labels] = np.arange(len(labels))
    unchanged = seen_as[labels] == labels[:, None]
    first_alike = np.where(unchanged[:, :, None], views, SQUARES).min(axis=1)
    colours = (boards[labels] == 0) & (first_alike == np.arange(SQUARES))
    tables = boxes[label], marks, views[seen_as.argmin(axis=1)], boards[labels], colours
    return Cabinet(*(constant(table, np.int64) for table in tables))
