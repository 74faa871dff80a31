"""A step in plain words."""

from webapp.puzzle.board import OPPOSITE
from webapp.search.options import TENTHS, Options, tenths
from webapp.trace.frame import Child, Deepening, Frame, Node
from webapp.wording import plural


def moved_tile(node: Node) -> int | None:
    """The tile that slid to make this node."""
    return node.board.moved_tile(OPPOSITE[node.move]) if node.move else None


def score(node: Node, options: Options) -> str:
    """How the node's f comes about."""
    if not options.informed:
        return f"g = {node.g:,}"
    if not options.g_weight:
        return f"f = h = {node.h}"
    weight = "" if options.weight == TENTHS else f"{tenths(options.weight)}·"
    return f"{node.g} + {weight}{node.h} = {node.f}"


def why_taken(frame: Frame, options: Options) -> str:
    node = frame.node
    if node is None:
        return "The frontier holds only the start. Step forward to take it."
    if frame.deepening:
        reason = _why_entered(node, frame.deepening, options)
    elif frame.step == 1:
        reason = "The start is the only node on the frontier"
    elif options.algorithm == "bfs":
        reason = f"It is the oldest node on the frontier, at depth {node.g}"
    elif options.algorithm == "dfs":
        reason = f"It is on top of the stack, at depth {node.g:,}"
    else:
        reason = f"It has the lowest f, {node.f}{_tie_break(frame, options)}"
    return f"{reason}; it is the goal, so the search ends." if frame.is_goal else f"{reason}."


def _tie_break(frame: Frame, options: Options) -> str:
    on_f, on_all_but_age = frame.rivals
    if not on_f:
        return ", with no tie"
    age = "newest" if options.ties == "lifo" else "oldest"
    if on_all_but_age == on_f:
        return f", and is the {age} of the {on_f + 1:,} that tie"
    lower = f", and the lowest {options.ties[-1]} of the {on_f + 1:,} that tie"
    return f"{lower}, then age decides" if on_all_but_age else lower


def _why_entered(node: Node, deepening: Deepening, options: Options) -> str:
    measure, bound = ("f" if options.informed else "depth"), deepening.bound
    if not node.g and deepening.iteration == 1:
        return f"The first bound is the start's own {measure}, {bound}"
    if not node.g:
        return (
            f"Iteration {deepening.iteration} starts afresh with bound {bound}, the lowest {measure} cut off"
        )
    within = f"within the bound ({measure}\u00a0{node.f}\u00a0≤\u00a0{bound})"
    if deepening.backtracked:
        climb = plural(deepening.backtracked, "level")
        return f"After backing up {climb}, it is the next untried child {within}"
    return f"It is the last node's first child {within}"


def fate_words(child: Child) -> tuple[str, str]:
    """A short label, and what it means for this child."""
    twin, g = child.twin, child.node.g
    if child.fate == "goal":
        return "goal", "the search ends as soon as it is made"
    if child.fate == "cutoff":
        return "cut off", "over the bound"
    if twin is None:
        return "new", "joins the frontier"
    earlier = f"{'visited' if twin.visited else 'queued'} at step {twin.step:,}"
    if child.fate == "seen":
        return "seen", earlier + (f", where it cost more (g {twin.g})" if g < twin.g else "")
    return ("reopened" if twin.visited else "better path"), f"{earlier} with g {twin.g}"
