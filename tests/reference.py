"""The searches in plain Python, written from the counting rules alone. It shares no code with the product."""

from collections import deque
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import NamedTuple

UNDO = {"u": "d", "d": "u", "l": "r", "r": "l", "": None}
DEFAULTS = {
    "algorithm": "astar",
    "heuristic": "manhattan",
    "weight": "1",
    "order": "udlr",
    "ties": "low-h",
    "goal_test": "expand",
    "duplicates": "best",
}


def slide(tiles, cols, move):
    """The tiles after the blank moves, or None at the edge."""
    row, col = divmod(tiles.index(0), cols)
    row2, col2 = row + (move == "d") - (move == "u"), col + (move == "r") - (move == "l")
    if not (0 <= row2 < len(tiles) // cols and 0 <= col2 < cols):
        return None
    after = list(tiles)
    after[row * cols + col], after[row2 * cols + col2] = after[row2 * cols + col2], 0
    return tuple(after)


@cache
def distances(goal, cols):
    found, queue = {goal: 0}, deque([goal])
    while queue:
        tiles = queue.popleft()
        for move in "udlr":
            child = slide(tiles, cols, move)
            if child and child not in found:
                found[child] = found[tiles] + 1
                queue.append(child)
    return found


@cache
def fewest_to_remove(line):
    keep = next(
        n for n in range(len(line), -1, -1) if any(list(c) == sorted(c) for c in combinations(line, n))
    )
    return len(line) - keep


def estimate(name, tiles, goal, cols):
    if callable(name):
        return name(tiles)
    with_blank = name.endswith("with-blank") or name == "index-distance"
    places = [(cell, goal.index(tile)) for cell, tile in enumerate(tiles) if tile or with_blank]
    if name == "zero":
        return 0
    if name == "index-distance":
        return sum(abs(cell - home) for cell, home in places)
    if name.startswith("misplaced"):
        return sum(cell != home for cell, home in places)
    total = sum(abs(cell // cols - home // cols) + abs(cell % cols - home % cols) for cell, home in places)
    if name == "linear-conflict":
        for row in range(len(tiles) // cols):
            total += 2 * fewest_to_remove(tuple(h % cols for c, h in places if c // cols == row == h // cols))
        for col in range(cols):
            total += 2 * fewest_to_remove(tuple(h // cols for c, h in places if c % cols == col == h % cols))
    return total


class Node(NamedTuple):
    tiles: tuple
    g: int
    h: int | None
    f: Fraction
    path: str
    age: int = 0


class Step(NamedTuple):
    node: Node
    children: list
    frontier: list
    visited: list
    generated: int


class Search:
    def __init__(self, start, goal, cols, limit, **options):
        self.goal, self.cols, self.limit = goal, cols, limit
        self.__dict__.update(DEFAULTS | options)
        self.steps, self.generated, self.expanded, self.moves = [], 1, 0, None
        root = self.make(start, "")
        if self.algorithm in ("idastar", "iddfs"):
            self.deepen(root)
        else:
            self.best_first(root)

    def make(self, tiles, path):
        g = len(path)
        if self.algorithm in ("bfs", "dfs", "iddfs"):
            return Node(tiles, g, 0 if self.algorithm == "iddfs" else None, Fraction(g), path, self.generated)
        h = estimate(self.heuristic, tiles, self.goal, self.cols)
        f = Fraction(h) if self.algorithm == "greedy" else g + Fraction(self.weight) * h
        return Node(tiles, g, h, f, path, self.generated)

    def successors(self, node):
        for move in self.order:
            tiles = slide(node.tiles, self.cols, move)
            if tiles and move != UNDO[node.path[-1:]]:
                yield tiles, node.path + move

    def in_order(self, frontier):
        if self.algorithm in ("bfs", "dfs"):
            return frontier
        tie = {
            "low-h": lambda n: (n.h, n.age),
            "low-g": lambda n: (n.g, n.age),
            "fifo": lambda n: n.age,
            "lifo": lambda n: -n.age,
        }[self.ties]
        return sorted(frontier, key=lambda n: (n.f, tie(n)))

    def best_first(self, root):
        duplicates = "first" if self.algorithm == "dfs" else self.duplicates
        frontier, visited, reached = [root], [], {root.tiles: root}
        while self.moves is None and len(self.steps) < self.limit:
            node, *frontier = frontier
            visited, children, queued = [node, *visited], [], []
            if node.tiles == self.goal:
                self.moves = node.path
            else:
                self.expanded += 1
            for tiles, path in self.successors(node) if self.moves is None else []:
                self.generated += 1
                child, twin = self.make(tiles, path), reached.get(tiles)
                if self.goal_test == "generate" and tiles == self.goal:
                    children.append((child, "goal"))
                    self.moves = path
                    break
                if duplicates == "keep" or twin is None:
                    fate = "new"
                elif duplicates == "first" or twin.g <= child.g:
                    fate = "seen"
                elif twin in frontier:
                    fate, frontier = "better", [n for n in frontier if n != twin]
                else:
                    fate, visited = "reopened", [n for n in visited if n != twin]
                children.append((child, fate))
                if fate != "seen":
                    reached[tiles] = child
                    queued.append(child)
            frontier = self.in_order(queued + frontier if self.algorithm == "dfs" else frontier + queued)
            self.steps.append(Step(node, children, frontier, visited, self.generated))

    def deepen(self, root):
        bound = root.f
        while True:
            self.entered, self.over = [], []
            if len(self.steps) == self.limit or self.enter(root, bound, []):
                return
            bound = min(self.over)

    def enter(self, node, bound, waiting):
        """True once the search has ended."""
        self.entered = [node, *self.entered]
        if node.tiles == self.goal:
            self.moves = node.path
            self.steps.append(Step(node, [], waiting, self.entered, self.generated))
            return True
        self.expanded += 1
        children = [self.make(*successor) for successor in self.successors(node)]
        early = self.goal_test == "generate"
        fates = [
            "goal" if early and c.tiles == self.goal else "new" if c.f <= bound else "cutoff"
            for c in children
        ]
        within = [child for child in children if child.f <= bound]
        self.steps.append(
            Step(
                node, list(zip(children, fates, strict=True)), within + waiting, self.entered, self.generated
            )
        )
        for index, (child, fate) in enumerate(zip(children, fates, strict=True)):
            self.generated += 1
            if fate == "goal":
                self.moves = child.path
                self.steps[-1] = self.steps[-1]._replace(generated=self.generated)
                return True
            if fate == "cutoff":
                self.over.append(child.f)
            elif len(self.steps) == self.limit or self.enter(
                child, bound, [c for c in children[index + 1 :] if c.f <= bound] + waiting
            ):
                return True
        return False
