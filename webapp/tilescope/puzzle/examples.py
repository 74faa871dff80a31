"""Lists some boards to start from, each with its source."""

from typing import NamedTuple


class Example(NamedTuple):
    name: str
    credit: str
    start: str
    goal: str
    options: tuple[tuple[str, str], ...] = ()


EXAMPLES = (
    Example(
        "Small enough to do by hand", "2 moves, a contest classic", "1,2,3/8,0,4/7,6,5", "1,2,3/7,8,4/0,6,5"
    ),
    Example("A heuristic leads the way", "5 moves, from Nilsson", "2,8,3/1,6,4/7,0,5", "spiral"),
    Example("f rises on the way", "8 moves", "4,1,3/7,2,6/5,8,0", "blank-last"),
    Example("A* saves work", "19 moves, the sample of POJ 1077", "2,3,4/1,5,0/7,6,8", "blank-last"),
    Example("The textbook's board", "26 moves, from Russell and Norvig", "7,2,4/5,0,6/8,3,1", "blank-first"),
    Example(
        "BFS visits nearly every board",
        "31 moves, the most (OEIS A151944)",
        "8,6,7/2,5,4/3,0,1",
        "blank-last",
    ),
    Example(
        "Too large for A*",
        "57 moves, the first of Korf's 100 (1985)",
        "14,13,15,7/11,12,9,5/6,0,2,1/4,8,10,3",
        "blank-first",
        (("algorithm", "idastar"), ("heuristic", "pdb")),
    ),
    Example("Impossible", "the 14-15 puzzle of 1880", "1,2,3,4/5,6,7,8/9,10,11,12/13,15,14,0", "blank-last"),
)
# Its goal is the default one, so a start typed over it means the same as on the command line.
FIRST_EXAMPLE = EXAMPLES[2]
RACE = EXAMPLES[3]
