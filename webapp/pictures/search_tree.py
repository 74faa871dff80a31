"""The search tree: whole while it is small, and the current node in its context after that."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice

from webapp.pictures.axes import compact
from webapp.pictures.svg import Picture, board_drawing, board_size, diamond, star, text
from webapp.puzzle.board import Board
from webapp.trace.base import Trace
from webapp.trace.explain import moved_tile, score
from webapp.trace.frame import Tree, Twig
from webapp.wording import plural

_ANCESTORS_SHOWN = 2
_CLIMB = 4
_MARGIN, _EDGE_ROOM, _STUB_ROOM = 18, 50, 46


@dataclass
class Branch:
    twig: Twig
    children: list["Branch"] = field(default_factory=list)
    x: float = 0
    depth: int = 0

    def walk(self, step: int) -> Iterator["Branch"]:
        """The branches that exist by this step."""
        if self.twig.born <= step or not self.depth:
            yield self
            for child in self.children:
                yield from child.walk(step)

    @property
    def folded(self) -> int:
        return 0 if self.children else self.twig.below


@dataclass
class Outline:
    root: Branch
    elsewhere: int = 0
    """Nodes outside the root's subtree."""
    way_up: int | None = None
    """The step to open in order to see more ancestors."""


def _grow(tree: Tree, twig: Twig, step: int, unfolded: Collection[int] | None) -> Branch:
    taken = twig.taken
    if taken is None or taken > step or (unfolded is not None and taken not in unfolded):
        return Branch(twig)
    return Branch(twig, [_grow(tree, child, step, unfolded) for child in tree.children(twig, taken)])


def outline(trace: Trace, step: int, opened: Collection[int], foresight: bool = True) -> Outline:
    """A small tree is laid out as it will be at its horizon, so that its nodes never move.

    That layout hints at what comes next, so it can be done without.
    """
    horizon = trace.tree_horizon(step)
    if horizon is not None:
        horizon = horizon if foresight else step
        tree = trace.tree(horizon)
        return Outline(_grow(tree, list(tree.lineage)[-1], horizon, None))
    tree = trace.tree(step)
    line = list(islice(tree.lineage, _ANCESTORS_SHOWN + 1))
    while (above := next(tree.lineage, None)) and above.taken in opened:
        line += [above, *islice(tree.lineage, _CLIMB - 1)]
    root = _grow(tree, line[-1], step, {*opened, *(twig.taken or 0 for twig in line)})
    return Outline(root, tree.size - 1 - root.twig.below, above.taken if above else None)


def _place(branch: Branch, depth: int, left: float) -> float:
    """Leaves take one column each, and a parent stands over its children. Returns the next free column."""
    branch.depth, branch.x = depth, left
    for child in branch.children:
        left = _place(child, depth + 1, left)
    if not branch.children:
        return left + 1
    branch.x = (branch.children[0].x + branch.children[-1].x) / 2
    return left


def _pill(x: float, y: float, words: str, opens: int | None, label: str) -> str:
    width = 14 + 6.4 * len(words)
    return (
        f'<g class="fold" data-open="{opens}" tabindex="0" role="button" aria-label="{label}">'
        f'<rect x="{x - width / 2:.0f}" y="{y:.0f}" width="{width:.0f}" height="20" rx="10"/>'
        f"{text(x, y + 14, words)}</g>"
    )


def _node(trace: Trace, twig: Twig, step: int, left: float, top: float, on_path: bool) -> str:
    node, standing = twig.node, twig.standing(step)
    width, height = board_size(node.board.shape)
    parts = [board_drawing(node.board, moved_tile(node))]
    parts.append(text(width / 2, height + 14, score(node, trace.options).replace(" ", ""), "score"))
    if twig.taken is not None and twig.taken <= step:
        order = f"{twig.taken:,}" if twig.taken < 10**7 else "…" + f"{twig.taken:,}"[-7:]
        span = 10 + 6 * len(order)
        parts.append(f'<rect class="order" x="-7" y="-12" width="{span}" height="14" rx="7"/>')
        parts.append(text(span / 2 - 7, -1, order, "order-text"))
    if standing == "cutoff":
        parts.append(f'<path class="cut" d="M{width / 2 - 9} -7h18"/>')
    parts += [diamond(-2, height / 2, 7) * (standing == "current"), star(width, 0) * on_path]
    return (
        f'<g class="node {standing}" transform="translate({left:.0f} {top:.0f})" data-inspect="{node.board}" '
        f'tabindex="0" role="button" aria-label="{node.board}, {standing}">{"".join(parts)}</g>'
    )


def draw_tree(
    trace: Trace, step: int, opened: Collection[int], path: list[Board], foresight: bool = True
) -> Picture:
    shown = outline(trace, step, opened, foresight)
    columns = _place(shown.root, 0, 0)
    width, height = board_size(trace.puzzle.shape)
    longest = max(len(score(b.twig.node, trace.options)) for b in shown.root.walk(trace.steps))
    pitch, rise = max(width + 18, 5 * longest + 8), height + _EDGE_ROOM
    stub = _STUB_ROOM * (shown.way_up is not None)

    def at(branch: Branch) -> tuple[float, float]:
        return _MARGIN + pitch * (branch.x + 0.5), _MARGIN + stub + rise * branch.depth

    def on_path(branch: Branch) -> bool:
        node = branch.twig.node
        return node.g < len(path) and path[node.g] == node.board

    edges, nodes, focus, branches = [], [], at(shown.root), list(shown.root.walk(step))
    for branch in branches:
        (x, y), twig = at(branch), branch.twig
        focus = (x, y) if twig.taken == step else focus
        for child in (child for child in branch.children if child.twig.born <= step):
            (end_x, end_y), start_y = at(child), y + height + 19
            bold = " on-path" * (on_path(branch) and on_path(child))
            live = " live" * (trace.options.kind.deepening and _leads_to(child.twig, step))
            edges.append(
                f'<path class="edge{bold}{live}" d="M{x:.0f} {start_y:.0f}L{end_x:.0f} {end_y:.0f}"/>'
            )
            edges.append(
                text(
                    0.6 * x + 0.4 * end_x, 0.6 * start_y + 0.4 * end_y + 3, child.twig.node.move, "halo move"
                )
            )
        nodes.append(_node(trace, twig, step, x - width / 2, y, on_path(branch)))
        if branch.folded:
            label = f"Open {plural(branch.folded, 'node')}"
            nodes.append(_pill(x, y + height + 20, f"+{compact(branch.folded)}", twig.taken, label))
    full_width = 2 * _MARGIN + pitch * columns
    if shown.way_up is not None:
        x, y = at(shown.root)
        words = f"{plural(shown.root.twig.node.g, 'move')} above · {shown.elsewhere:,} elsewhere"
        edges.append(f'<path class="edge elided" d="M{x:.0f} {y - stub + 14:.0f}V{y:.0f}"/>')
        nodes.append(_pill(x, y - stub - 6, words, shown.way_up, "Show more ancestors"))
        overhang = max(3.2 * len(words) + 12 - min(x, full_width - x), 0)
    else:
        overhang = 0
    everything = list(shown.root.walk(trace.steps))
    full_height = at(max(everything, key=lambda branch: branch.depth))[1] + height + 26
    full_height += 20 * any(branch.folded for branch in everything)
    body = f'<g transform="translate({overhang:.0f} 0)">{"".join(edges + nodes)}</g>'
    label = f"Search tree at step {step:,}, with {plural(len(branches), 'node')} drawn"
    attributes = f'role="group" data-focus="{focus[0] + overhang:.0f} {focus[1] + height / 2:.0f}"'
    return Picture("tree", full_width + 2 * overhang, full_height, body, label, attributes)


def _leads_to(twig: Twig, step: int) -> bool:
    """Whether a depth-first search is inside this node's subtree at this step."""
    return twig.taken is not None and twig.taken <= step <= twig.taken + twig.below
