"""Boards to start from, each with its source."""

from typing import NamedTuple


class Example(NamedTuple):
    name: str
    credit: str
    start: str
    goal: str
    options: tuple[tuple[str, str], ...] = ()


EXAMPLES = (
    Example("2 moves", "a contest classic", "1,2,3/8,0,4/7,6,5", "1,2,3/7,8,4/0,6,5"),
    Example("5 moves", "Nilsson, Principles of Artificial Intelligence", "2,8,3/1,6,4/7,0,5", "spiral"),
    Example("8 moves", "the usual POJ 1077 A* takes 12", "1,5,2/4,0,8/7,6,3", "blank-last"),
    Example("19 moves", "the sample of POJ 1077", "2,3,4/1,5,0/7,6,8", "blank-last"),
    Example("26 moves", "Russell and Norvig", "7,2,4/5,0,6/8,3,1", "blank-first"),
    Example("31 moves", "the hardest 8-puzzle (OEIS A151944)", "8,6,7/2,5,4/3,0,1", "blank-last"),
    Example(
        "57 moves, 4×4",
        "the first of Korf's 100 (1985)",
        "14,13,15,7/11,12,9,5/6,0,2,1/4,8,10,3",
        "blank-first",
        (("algorithm", "idastar"), ("heuristic", "pdb")),
    ),
    Example("Impossible", "the 14-15 puzzle of 1880", "1,2,3,4/5,6,7,8/9,10,11,12/13,15,14,0", "blank-last"),
)
# Its goal is the default one, so a start typed over it means the same as on the command line.
FIRST_EXAMPLE = EXAMPLES[2]
RACE = EXAMPLES[3]
