"""The loop that BFS, DFS, uniform cost, greedy search and A* share. They differ only in their frontier."""

from tilescope.searches.algorithms.base import StepFacts, Steps
from tilescope.searches.problem.frontier import Frontier
from tilescope.searches.problem.search import Search
from tilescope.searches.problem.settings import Settings
from tilescope.searches.values import shown

_TIE_BREAKS = {"low-h": "lowest h", "low-g": "lowest g", "low-board": "smallest board"}


def graph_search(search: Search, frontier: Frontier) -> Steps:
    frontier.add(search.start)
    reached = search.reached()
    while frontier:
        node = frontier.pop()  # take
        if reached.is_stale(node):
            continue  # skip
        yield node
        if search.is_goal(node):  # goal test
            return node  # found
        for child in search.children(node):  # child
            if search.is_early_goal(child):  # early test
                return child  # found early
            if reached.admits(child):  # duplicate test
                frontier.add(child)  # queue
    return None


def ranked_by(options: Settings) -> str:
    """Give the plainest name for the figure whose lowest a best-first search takes."""
    if not options.informed:
        return "g"
    return "f" if options.g_weight else "h"


def why_lowest(facts: StepFacts) -> str:
    return f"It has the lowest {ranked_by(facts.options)}, {shown(facts.f)}{_tie_break(facts)}"


def _tie_break(facts: StepFacts) -> str:
    if not facts.tied:
        return ", with no tie"
    tie = f"of the {facts.tied + 1:,} that tie"
    if facts.tied_but_for_age == facts.tied:
        return f", and is the {'newest' if facts.options.ties == 'lifo' else 'oldest'} {tie}"
    decided = f", and the {_TIE_BREAKS[facts.options.ties]} {tie}"
    return f"{decided}, then age decides" if facts.tied_but_for_age else decided
