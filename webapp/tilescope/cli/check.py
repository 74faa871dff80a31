"""`tilescope check --moves`."""

import json
import sys

from tilescope.checker.solutions import check_moves
from tilescope.cli.terminal import ANSWERED, WRONG, Runner, read_text
from tilescope.reading.moves import read_moves
from tilescope.reading.puzzles import read_puzzle


def check_solution(start: str, goal: str, moves: str, as_json: bool) -> int:
    puzzle, notes = read_puzzle(start, goal)
    text = read_text(sys.stdin.buffer) if moves == "-" else moves
    check = Runner().finish(check_moves(puzzle, read_moves(text, puzzle.start)))
    print(json.dumps(check.as_json()) if as_json else "\n".join(notes + check.sentences()))
    return ANSWERED if check.accepted else WRONG
