"""Runs in GNU Backgammon's own Python. Answers one JSON request a line, for gnubg.py."""

import json
import sys

import gnubg

for setting in (
    "automatic roll off",
    "jacoby off",
    "player 0 human",
    "player 1 human",
    "display off",
    "evaluation chequerplay evaluation plies 0",
    "evaluation chequerplay evaluation cubeful off",
):
    gnubg.command(f"set {setting}")
gnubg.command("new game")
gnubg.command("set turn 1")
MONEY_GAME = gnubg.cubeinfo()
CUBELESS_0_PLY = gnubg.evalcontext(0, 0, 1, 0, 0.0)  # No noise, and no pruning.


def best(board, dice):
    places = gnubg.findbestmove(board, MONEY_GAME, CUBELESS_0_PLY, dice)
    return list(zip(places[::2], places[1::2], strict=True))


def every(board, dice):
    gnubg.command(f"set board {gnubg.positionid(board)}")
    gnubg.command("set dice {} {}".format(*dice))
    if not best(board, dice):
        return []
    return [(hint["move"], gnubg.parsemove(hint["move"])) for hint in gnubg.hint(4000)["hint"]]


for line in sys.stdin:
    question, positions = json.loads(line)
    answer = {"best": best, "every": every}[question]
    answers = [answer(tuple(map(tuple, sides)), tuple(dice)) for sides, dice in positions]
    print(f"\n@{json.dumps(answers)}", flush=True)  # Marked, among gnubg's own chatter.
