"""The algorithms, each a plain generator in a file of its own. A new one needs only a row here."""

from tilescope.searches.algorithms.annealing import ANNEALING
from tilescope.searches.algorithms.astar import ASTAR
from tilescope.searches.algorithms.base import Algorithm
from tilescope.searches.algorithms.beam import BEAM
from tilescope.searches.algorithms.bfs import BFS
from tilescope.searches.algorithms.bidirectional import BIDIRECTIONAL
from tilescope.searches.algorithms.dfs import DFS
from tilescope.searches.algorithms.dls import DLS
from tilescope.searches.algorithms.greedy import GREEDY
from tilescope.searches.algorithms.hill_climbing import HILL_CLIMBING
from tilescope.searches.algorithms.idastar import IDASTAR, IDDFS
from tilescope.searches.algorithms.rbfs import RBFS
from tilescope.searches.algorithms.ucs import UCS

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
