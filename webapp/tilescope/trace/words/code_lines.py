"""Tells one step line by line. That follows from the step's frame, so it serves a compiled run too."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from tilescope.puzzle.board import DIRECTION, describe_move
from tilescope.searches.options.options import Options
from tilescope.searches.values import shown
from tilescope.trace.frame import Frame, FrameChild, FrameNode
from tilescope.trace.words import explain
from tilescope.trace.words.flow import END
from tilescope.trace.words.source import Source, source_of_admits
from tilescope.wording import plural

Events = Iterator[tuple[str, str]]
"""Each event has the name that a comment gives its line in the source, and a sentence."""
_NO_TWIN = {
    "keep": "Nothing is looked up: this is tree search.",
    "path": "It is none of its own ancestors.",
    "visited": "Its board has not been expanded before.",
}


class Moment(NamedTuple):
    """A moment is one line of code, as it runs."""

    line: int
    """This is the line's index in the source."""
    sentence: str
    made: int
    """This many children exist by now."""
    settled: int
    """This many of them have met their fate."""
    is_taken: bool
    """This says whether the step's node has left the frontier by now."""
    inside: list[int]
    """This line runs these lines of `admits`."""


def walk(frame: Frame, options: Options, source: Source) -> list[Moment]:
    """List the moments of a step in order, for those of its events that the source names."""
    if frame.node is None:
        return []
    moments, is_taken = [], False
    for event, sentence, made, settled in _events(frame, frame.node, options):
        is_taken = is_taken or event == "take"
        if event not in source.events:
            continue
        inside = []
        if event == "duplicate test":
            child = frame.children[made - 1]
            inside = _lines_of_admits(options.duplicate_rule, child.fate == "seen", child.twin is not None)
        moments.append(Moment(source.events[event], sentence, made, settled, is_taken, inside))
    return moments


def lines_run(frame: Frame, moments: list[Moment], source: Source) -> set[int]:
    """Find the lines that a step runs: its moments, what lies between them, and the way to the next step."""
    if not moments:
        return set()
    events, lines = source.events, [moment.line for moment in moments]
    has_ended = frame.failure or source.lines[lines[-1]].code.lstrip().startswith("return")
    stops = [*lines, END if has_ended else events.get("choose", events["take"])]
    return set(lines).union(*(source.lines_between(one, other) for one, other in pairwise(stops)))


@cache
def _lines_of_admits(duplicate_rule: str, is_refused: bool, has_twin: bool) -> list[int]:
    """List the lines of `admits` that run for a child, which follow from its fate."""
    source = source_of_admits(duplicate_rule)
    refusal = source.line_with("return False") if is_refused else None
    replacement = source.line_with(".drop(") if has_twin and not refusal else None
    stops = [0, *filter(None, [replacement]), refusal or len(source.lines) - 1]
    return [line for one, other in pairwise(stops) for line in (*source.flow.between(one, other), other)]


def _events(frame: Frame, node: FrameNode, options: Options) -> Iterator[tuple[str, str, int, int]]:
    """Yield each event of a step with its sentence, and how many children are made and settled by then."""
    for event, sentence in _events_before_children(frame, node, options):
        yield event, sentence, 0, 0
    for index, child in enumerate(frame.children):
        events = list(_child_events(frame, node, child, options))
        for event, sentence in events:
            settled = index + 1 if event == events[-1][0] else index
            # A climb decides on its children only when it has seen them all.
            yield event, sentence, index + 1, 0 if options.discipline.keeps_one_child else settled
    for event, sentence in _events_after_children(frame, options):
        yield event, sentence, len(frame.children), len(frame.children)


def _events_before_children(frame: Frame, node: FrameNode, options: Options) -> Events:
    if (deepening := frame.deepening) and frame.step == deepening.first_step:
        bound = shown(deepening.bound)
        if deepening.iteration == 1:
            yield "first bound", f"The first bound is the start's own {options.measure}, {bound}."
        else:
            yield "raise the bound", f"The stack is empty, so the bound rises to {bound}."
        yield "begin", f"Iteration {deepening.iteration} begins with only the start on the stack."
    if frame.step > 1:
        yield "choose", "The child with the lowest f is explored next."
    if frame.stale:
        skipped = plural(frame.stale, "node is", "nodes are")
        yield "skip", f"First {skipped} taken and skipped, as the same board has been expanded already."
    yield "take", f"Take this node. {explain.reason(frame, node, options)}."
    if frame.is_goal:
        yield "goal test", "It is the goal."
        yield "found", "The search ends, and the path to this node is its answer."
        if node.depth:
            yield "pass up", "Each call above this one hands the goal on."
    elif node.side:
        yield "goal test", "It is on the goal's side, where only a meeting ends the search."
    else:
        yield "goal test", "It is not the goal."


def _events_after_children(frame: Frame, options: Options) -> Events:
    if then := explain.sequel(frame, options):
        yield then
    elif frame.notes.get("dropped") == 0:
        yield "narrow", "This level is done, and all its children fit in the beam."
    if frame.deepening and frame.ends_with_path and not frame.is_goal:
        yield "take", "The goal's turn has come, and it is taken off the stack."
        yield "found in turn", "The search ends, and the path to the goal is its answer."


def _child_events(frame: Frame, node: FrameNode, child: FrameChild, options: Options) -> Events:
    move, (_, meaning) = child.node.move, explain.fate_words(child)
    values = explain.score(child.node, options)
    yield "child", f"The blank goes {DIRECTION[move]} ({describe_move(node.board, move)}): {values}."
    if options.goal_test == "generate":
        is_goal = child.fate == "goal"
        yield "early test", "This child is the goal." if is_goal else "This child is not the goal."
    if child.fate == "goal":
        if frame.deepening:
            yield "wait its turn", "It goes on the stack, and ends the search when its turn comes."
        else:
            yield "found early", "The search ends, and the path to this child is its answer."
    if child.fate in ("goal", "passed"):
        return
    if child.fate == "met":
        yield "duplicate test", f"Its board is known: {meaning}."
        yield "meet", "The two paths join here, and the search ends."
        return
    if child.fate == "seen":
        yield "duplicate test", f"Its board is known ({meaning}), so it is dropped."
        return
    if child.twin:
        yield "duplicate test", f"Its board was {meaning}, but this path is cheaper, and takes its place."
    else:
        yield "duplicate test", _NO_TWIN.get(options.duplicate_rule, "Its board has not been reached before.")
    if frame.deepening:
        side = "over" if child.fate == "cutoff" else "within"
        f, bound = explain.told_apart(child.node.f, frame.deepening.bound)
        yield "bound test", f"Its {options.measure}, {f}, is {side} the bound, {bound}."
    if child.fate == "cutoff":
        yield "cut off", f"It is cut off. The lowest such {options.measure} will be the next bound."
    else:
        yield "queue", "It joins the frontier."
