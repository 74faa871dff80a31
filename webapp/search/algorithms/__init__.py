"""The algorithms, each a plain generator in a file of its own. A new one needs only a row here."""

from webapp.search.algorithms.annealing import ANNEALING
from webapp.search.algorithms.astar import ASTAR
from webapp.search.algorithms.base import Algorithm
from webapp.search.algorithms.beam import BEAM
from webapp.search.algorithms.bfs import BFS
from webapp.search.algorithms.bidirectional import BIDIRECTIONAL
from webapp.search.algorithms.dfs import DFS
from webapp.search.algorithms.dls import DLS
from webapp.search.algorithms.greedy import GREEDY
from webapp.search.algorithms.hill_climbing import HILL_CLIMBING
from webapp.search.algorithms.idastar import IDASTAR, IDDFS
from webapp.search.algorithms.rbfs import RBFS
from webapp.search.algorithms.ucs import UCS

ALGORITHMS: dict[str, Algorithm] = {
    "astar": ASTAR,
    "bfs": BFS,
    "idastar": IDASTAR,
    "dfs": DFS,
    "iddfs": IDDFS,
    "greedy": GREEDY,
    "ucs": UCS,
    "dls": DLS,
    "bidirectional": BIDIRECTIONAL,
    "rbfs": RBFS,
    "beam": BEAM,
    "hill-climbing": HILL_CLIMBING,
    "annealing": ANNEALING,
}
