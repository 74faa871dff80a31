"""Checks a solution for `tilescope check --moves`."""

import json
import sys

from tilescope import limits
from tilescope.checker.solutions import check_moves
from tilescope.cli.terminal import ANSWERED, WRONG, Runner, read_text
from tilescope.reading.moves import read_moves
from tilescope.reading.puzzles import read_puzzle
from tilescope.searches.options.parsing import parse_options


def check_solution(given: dict[str, str], moves: str, as_json: bool) -> int:
    puzzle, notes = read_puzzle(given.get("start", ""), given.get("goal", ""))
    cost = parse_options(given, puzzle.shape).cost
    text = read_text(sys.stdin.buffer, limits.OUTPUT) if moves == "-" else moves
    check = Runner().finish(check_moves(puzzle, read_moves(text, puzzle), cost))
    print(json.dumps(check.as_json()) if as_json else "\n".join(notes + check.sentences()))
    return ANSWERED if check.accepted else WRONG
