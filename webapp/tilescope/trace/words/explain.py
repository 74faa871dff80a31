"""Puts a step into plain words."""

from tilescope.puzzle.board import OPPOSITE
from tilescope.searches.algorithms.base import FRONTIER, ListSpec, StepFacts
from tilescope.searches.algorithms.graph_search import ranked_by
from tilescope.searches.options.options import Options
from tilescope.searches.values import DECIMALS, TENTHS, Number, shown, tenths
from tilescope.trace.frame import Frame, FrameChild, FrameNode

STANDINGS: dict[str, str] = {
    "current": "current",
    "visited": "visited",
    "frontier": "on the frontier",
    "unreached": "not yet reached",
    "cutoff": "cut off by the bound",
    "seen": "dropped as a duplicate",
    "passed": "passed over",
    "replaced": "replaced by a cheaper path",
    "stale": "skipped as stale",
    "pruned": "dropped from the beam",
    "forgotten": "forgotten",
    "goal": "generated, which ended the search",
}
_LONGEST_CAPTION = 13
"""This many characters fit under a small board."""
_TWINS = {"visited": "visited", "frontier": "queued"}
_FATES_WITH_NO_TWIN = {
    "goal": ("goal", "the search ends as soon as it is generated"),
    "cutoff": ("cut off", "over the bound"),
    "passed": ("passed over", "not kept"),
    "seen": ("seen", "a duplicate"),
}


def _fraction(value: Number, decimals: int) -> Number:
    return round(value % 1, decimals) % 1


def told_apart(one: Number, other: Number) -> tuple[str, str]:
    """Write two values that are compared, with more decimals if two would hide a part of their difference."""
    decimals, fractions_differ = 2, round(one - other, DECIMALS) % 1 != 0
    while fractions_differ and decimals < DECIMALS and _fraction(one, decimals) == _fraction(other, decimals):
        decimals += 1
    first, second = (f"{value:,.{decimals}f}".rstrip("0").rstrip(".") for value in (one, other))
    return first, second


def moved_tile(node: FrameNode) -> int | None:
    """Find the tile that slid to make this node."""
    return node.board.moved_tile(OPPOSITE[node.move]) if node.move else None


def is_backed_up(node: FrameNode, options: Options) -> bool:
    """Tell whether the algorithm has given the node an f that is not its own."""
    return round(node.f - options.f(node.g, node.h or 0), DECIMALS - 1) != 0


def score(node: FrameNode, options: Options) -> str:
    """Write the sum that gives a node's f, or just its g where there is no heuristic."""
    if not options.informed:
        return f"g = {node.g:,}"
    h, f = shown(node.h or 0), shown(node.f)
    if not options.g_weight:
        return f"f = h = {h}"
    weight = "" if options.weight == TENTHS else f"{tenths(options.weight)}·"
    return f"{node.g} + {weight}{h} {'→' if is_backed_up(node, options) else '='} {f}"


def caption(node: FrameNode, options: Options) -> str:
    """Shorten a node's score to fit under a small board."""
    whole_sum = score(node, options).replace(" ", "")
    return whole_sum if len(whole_sum) <= _LONGEST_CAPTION else f"f={shown(node.f)}"


def known_part(node: FrameNode, options: Options) -> str:
    """Write the g that a student needs to predict a node's f, unless g is the whole answer."""
    return f"g={node.g:,}" if options.guided and options.g_weight else ""


def recipe(node: FrameNode, options: Options) -> str:
    """Say in a few words what f is made of."""
    if is_backed_up(node, options):
        return "as it was given" if options.algorithm_row.work else "backed up"
    if not options.g_weight:
        return "just h here"
    return "g + h" if options.weight == TENTHS else f"g + {tenths(options.weight)}·h"


def level_name(options: Options) -> str:
    """Name what rises as the search goes on. A search with no heuristic does not speak of f."""
    name = options.algorithm_row.level_name
    return "g" if name == "f" and not options.informed else name


def list_meaning(spec: ListSpec, options: Options) -> str:
    """Say what a list holds. For a search's one frontier, say by which rule nodes leave it."""
    discipline = options.discipline
    if spec != FRONTIER or options.algorithm_row.work:
        return spec.meaning
    if discipline.takes_oldest:
        return "A queue: first in, first out."
    if discipline.takes_newest:
        return "A stack: last in, first out."
    return f"A sorted list: lowest {ranked_by(options)} first." if discipline.takes_lowest_f else spec.meaning


def _facts(frame: Frame, node: FrameNode, options: Options) -> StepFacts:
    facts = (options, frame.step, node.depth, node.h or 0, node.f, node.side, frame.notes, *frame.rivals)
    if deepening := frame.deepening:
        return StepFacts(*facts, deepening.iteration, deepening.bound, deepening.backtracked)
    return StepFacts(*facts)


def reason(frame: Frame, node: FrameNode, options: Options) -> str:
    """Say why the frame's node was taken, with no full stop."""
    if frame.step == 1 and not frame.deepening:
        return "The search begins with the start"
    return options.algorithm_row.why(_facts(frame, node, options))


def sequel(frame: Frame, options: Options) -> tuple[str, str] | None:
    """Say what the algorithm did once the children were made, as the name of its line and a sentence."""
    if frame.node is None or frame.is_goal:
        return None
    return options.algorithm_row.then(_facts(frame, frame.node, options))


def why_taken(frame: Frame, options: Options, predicting: bool = False) -> str:
    if frame.node is None:
        roots = "only the start" if frame.frontier.size == 1 else "the start and the goal"
        return f"The frontier holds {roots}. Step forward to expand the start."
    said = reason(frame, frame.node, options)
    if frame.is_goal:
        return f"{said}; it is the goal, so the search ends."
    sentences = [f"{said}."]
    if predicting and options.discipline.keeps_one_child and not frame.failure:
        return sentences[0]
    if then := sequel(frame, options):
        sentences.append(then[1])
    for child in frame.children:
        if child.fate == "reopened" and child.twin and not predicting:
            falls = f"its g falls from {child.twin.g} to {child.node.g}"
            sentences.append(f"The board visited at step {child.twin.step:,} is reopened: {falls}.")
    if any(child.fate == "met" for child in frame.children):
        sentences.append("A child is known to the other side: the two meet there, and the search ends.")
    if frame.failure and options.algorithm_row.work:  # Somebody's own work ends, and need not have failed.
        sentences.append(f"{frame.failure.capitalize()}.")
    elif frame.failure:
        sentences.append(f"The search fails: {frame.failure}.")
    return " ".join(sentences)


def why_beaten(waiting: FrameNode, taken: FrameNode, options: Options, it: str = "the current node") -> str:
    """Say why the node of a step went before one that was waiting too."""
    if options.discipline.takes_oldest:
        return f"{it.capitalize()} had waited longer."
    if not options.discipline.takes_lowest_f:
        return f"{it.capitalize()} was generated later." if options.discipline.takes_newest else ""
    deciding = [(ranked_by(options), taken.f, waiting.f)]
    if options.heeds("ties") and options.ties == "low-h":
        deciding.append(("h", taken.h or 0, waiting.h or 0))
    if options.heeds("ties") and options.ties == "low-g":
        deciding.append(("g", taken.g, waiting.g))
    tie = f"Both have f {shown(taken.f)}. " if taken.f == waiting.f else ""
    for name, ours, theirs in deciding:
        if ours != theirs:
            return f"{tie}{it.capitalize()} had a lower {name}: {' against '.join(told_apart(ours, theirs))}."
    rules = {"lifo": "was generated later", "low-board": "is the smaller board"}
    return f"They tie, and {it} {rules.get(options.ties, 'had waited longer')}."


def fate_words(child: FrameChild) -> tuple[str, str]:
    """Give a child's fate as a short label, and as a few words that explain it."""
    twin = child.twin
    if child.fate == "new" and child.standing in ("pruned", "forgotten"):
        return "new", f"then {STANDINGS[child.standing]}"
    if twin is None:
        return _FATES_WITH_NO_TWIN.get(child.fate, ("new", "joins the frontier"))
    verb = _TWINS.get(twin.standing, "dropped")
    if child.fate == "met":
        return "they meet", f"the other side {verb} it at step {twin.step:,}"
    earlier = f"{verb} at step {twin.step:,}"
    if child.fate == "seen":
        return "seen", earlier + (f", where it cost more (g {twin.g})" if child.node.g < twin.g else "")
    return ("reopened" if child.fate == "reopened" else "better path"), f"{earlier} with g {twin.g}"


def unmade_words(frame: Frame, move: str, options: Options) -> tuple[str, str]:
    """Give a label and a reason for a legal move that made no child."""
    if frame.node and options.undo == "skip" and move == OPPOSITE.get(frame.node.move):
        return "undo", "not generated"
    ended = any(child.fate in ("goal", "met") for child in frame.children)
    return "not generated", "the search ended first" if ended else "not tried"
