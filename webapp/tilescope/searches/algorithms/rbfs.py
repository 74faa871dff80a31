"""Recursive best-first search (Korf, 1993)."""

from collections.abc import Generator
from math import inf

from tilescope.searches.algorithms.base import Algorithm, ListSpec, StepFacts, Steps
from tilescope.searches.algorithms.disciplines import RECURSIVE_BEST_FIRST
from tilescope.searches.algorithms.guarantees import lowest_f
from tilescope.searches.problem.node import SearchNode
from tilescope.searches.problem.search import Search
from tilescope.searches.values import Number, shown
from tilescope.wording import plural


def rbfs(search: Search) -> Steps:
    goal, _ = yield from explore(search, search.start, inf)
    return goal


def explore(
    search: Search, node: SearchNode, limit: Number
) -> Generator[SearchNode, None, tuple[SearchNode | None, Number]]:
    yield node  # take
    search.note(limit=limit)
    if search.is_goal(node):  # goal test
        return node, node.f  # found
    children = search.priority_queue(lambda n: (n.f, -n.depth))
    for child in search.children(node):  # child
        child.f = max(child.f, node.f)
        children.add(child)  # queue
    while children.lowest_f() <= limit:
        best = children.pop()  # choose
        rival = min(limit, children.lowest_f())
        goal, f = yield from explore(search, best, rival)
        if goal:
            return goal, f  # pass up
        search.forget(best)
        children.add(search.again(best, f))  # back up
        search.note(backed_up=f, to_depth=best.depth)
    lowest = children.lowest_f()
    children.keep(0, "forgotten")
    return None, lowest


def _why(facts: StepFacts) -> str:
    limit = facts.notes["limit"]
    if limit == inf:
        return f"It has the lowest f, {shown(facts.f)}, and no other branch is waiting"
    return f"It has the lowest f, {shown(facts.f)}; the best other branch sets the limit, {shown(limit)}"


def _then(facts: StepFacts) -> tuple[str, str] | None:
    if "backed_up" not in facts.notes:
        return None
    climb = facts.depth - facts.notes["to_depth"]
    holder = f"the node {plural(climb, 'level')} up" if climb else "this node"
    backed_up = shown(facts.notes["backed_up"])
    return "back up", f"No child is within the limit, so {holder} waits again with f {backed_up}, backed up."


RBFS = Algorithm(
    "RBFS",
    "Follows the best child until another branch looks better, then backs its f up.",
    rbfs,
    options=("heuristic", "weight"),
    doubts=lowest_f,
    why=_why,
    then=_then,
    lists=(
        ListSpec(
            "Frontier", "Children beside the current path with their backed-up f, best first.", "frontier"
        ),
        ListSpec("Current path", "All that RBFS remembers, deepest first.", "visited"),
    ),
    duplicate_rules=("keep",),
    discipline=RECURSIVE_BEST_FIRST,
)
