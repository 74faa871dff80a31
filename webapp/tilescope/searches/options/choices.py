"""Lists every option and its values. The form, the flags, the help and the validation all follow this."""

from collections.abc import Mapping
from itertools import permutations
from typing import NamedTuple

from tilescope.puzzle.board import MOVES
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.searches.algorithms.base import Algorithm
from tilescope.searches.heuristics import HEURISTICS, Estimate


class Choice(NamedTuple):
    label: str
    help: str


class Option(NamedTuple):
    label: str
    help: str
    choices: Mapping[str, Choice | Algorithm | Estimate] | None = None


TIES = {
    "low-h": Choice("ties to the lower h", "Among equal f, the lowest h, then the oldest."),
    "low-g": Choice("ties to the lower g", "Among equal f, the lowest g, then the oldest."),
    "fifo": Choice("ties to the oldest", "Among equal f, the first generated."),
    "lifo": Choice("ties to the newest", "Among equal f, the last generated."),
    "low-board": Choice("ties to the smallest board", "As a heap of (f, board) gives; the blank is 0."),
}
GOAL_TESTS = {
    "expand": Choice("goal test on expansion", "The search ends when the goal comes off the frontier."),
    "generate": Choice("goal test on generation", "The search ends as soon as the goal is generated."),
}
DUPLICATES = {
    "best": Choice("the cheaper path wins", "It replaces a waiting node and reopens a visited one."),
    "first": Choice("the first path stays", "A board is never put on the frontier twice."),
    "keep": Choice("duplicates kept", "Tree search: nothing is looked up."),
    "visited": Choice("only expanded boards remembered", "A board may wait twice. The second is skipped."),
    "path": Choice("only its own path avoided", "A child is dropped if it repeats one of its ancestors."),
}
UNDO = {
    "skip": Choice("undo move skipped", "The move that undoes the last one is never generated."),
    "make": Choice("undo move generated", "It is generated and counted like any other."),
}
COSTS = {
    "unit": Choice("each move costs 1", "The cheapest path is the shortest."),
    "tile": Choice("tile t costs t", "Moving tile 8 costs 8. Optimal then means cheapest."),
}
VISITED = {
    "auto": Choice("fastest", "A hash table sized to the search."),
    "cantor": Choice("Cantor ranks", "A table with one slot for each permutation."),
    "chained-hash": Choice("chained hash", "The board as a number, modulo 1,000,003."),
    "ordered-set": Choice("ordered set", "A balanced (AVL) tree of boards."),
}
ORDERS = {"".join(order): Choice("".join(order), "") for order in permutations(MOVES)}

OPTIONS = {
    "algorithm": Option("Algorithm", "Which node is expanded next.", ALGORITHMS),
    "heuristic": Option("Heuristic", "h, the estimate of the cost left: a name, or a formula.", HEURISTICS),
    "depth": Option("Depth limit", "How deep depth-limited search goes."),
    "width": Option("Beam width", "How many nodes of each level beam search keeps."),
    "seed": Option("Seed", "Fixes the random choices, such as those of annealing."),
    "weight": Option("Weight", "f = g + weight·h, from 1 to 10 in tenths."),
    "cost": Option("Cost of a move", "What g adds up.", COSTS),
    "order": Option("Order of children", "The blank's moves in the order tried, such as udlr.", ORDERS),
    "ties": Option("Ties", "Which of the nodes with equal f goes first.", TIES),
    "goal_test": Option("Goal test", "When the goal is noticed.", GOAL_TESTS),
    "duplicates": Option("Duplicates", "What happens to a board that is reached again.", DUPLICATES),
    "undo": Option("Undo move", "Whether the move back to the parent is generated.", UNDO),
    "visited": Option("Visited set", "The structure that finds duplicates.", VISITED),
    "limit": Option("Step limit", "The most steps to run."),
}
