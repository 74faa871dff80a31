"""The first impossible step of a trace, found the slow way: by keeping every state of every correct program.

A program is a check on each child, a check on each entry taken, and whether it prints before that check.
"""

import math
from itertools import product


def children(board, cols):
    blank = board.index(0)
    for cell, tile in enumerate(board):
        if abs(cell // cols - blank // cols) + abs(cell % cols - blank % cols) == 1:
            yield tuple(0 if t == tile else tile if t == 0 else t for t in board), tile


class Method:
    def __init__(self, goal, cols, algorithm, heuristic="manhattan", weight=1, depth=math.inf, cost="unit"):
        self.goal, self.cols, self.algorithm, self.heuristic = goal, cols, algorithm, heuristic
        self.weight, self.depth, self.cost = float(weight), float(depth), cost

    def h(self, board):
        if self.algorithm not in ("astar", "greedy", "idastar") or self.heuristic == "zero":
            return 0
        away = [
            [abs(a - b) for a, b in zip(divmod(cell, self.cols), divmod(home, self.cols), strict=True)]
            for cell, home in enumerate(map(self.goal.index, board))
            if board[cell]
        ]
        measure = {"manhattan": sum, "misplaced": any, "euclidean": lambda pair: math.hypot(*pair)}
        return sum(map(measure[self.heuristic], away))

    def f(self, board, g):
        return round(self.h(board) if self.algorithm == "greedy" else g + self.weight * self.h(board), 8)

    def successors(self, board, g):
        return [
            (child, g + (tile if self.cost == "tile" else 1)) for child, tile in children(board, self.cols)
        ]

    def prints(self, board, costs, figures):
        right = {
            "g": costs,
            "h": [self.h(board), self.weight * self.h(board)],
            "f": [self.f(board, g) for g in costs],
        }
        return all(any(abs(value - r) < 1e-6 for r in right[name]) for name, value in figures.items())


# Each says whether to drop `board`, reached at `g` along `path`, given the best g queued and the g closed.
CHECKS = {
    "none": lambda board, g, path, best, closed: False,
    "parent": lambda board, g, path, best, closed: path[-2:-1] == (board,),
    "path": lambda board, g, path, best, closed: board in path,
    "seen": lambda board, g, path, best, closed: board in best,
    "closed": lambda board, g, path, best, closed: board in closed,
    "closed cheaply": lambda board, g, path, best, closed: closed.get(board, math.inf) <= g,
    "closed at this g": lambda board, g, path, best, closed: (board, g) in closed,
    "not better": lambda board, g, path, best, closed: best.get(board, math.inf) <= g,
    "worse": lambda board, g, path, best, closed: best.get(board, math.inf) < g,
    "closed or not better": lambda b, g, path, best, closed: b in closed or best.get(b, math.inf) <= g,
}


def programs(method):
    """As (check on a child, check on an entry, prints before that check)."""
    by_depth = [(check, "closed at this g") for check in ("none", "parent", "path")]
    if method.algorithm in ("idastar", "iddfs"):
        trees = [(check, "none", False) for check in ("none", "parent", "path")]
        trees += [(*pair, False) for pair in by_depth]
        return [*trees, ("none", "closed cheaply", False), ("not better", "worse", False)]
    if method.algorithm in ("dfs", "dls"):
        found = [("seen", "none"), ("path", "none"), ("closed", "none"), ("closed", "closed")]
        if method.algorithm == "dls":
            found += [
                *by_depth,
                ("none", "none"),
                ("parent", "none"),
                ("none", "closed cheaply"),
                ("not better", "worse"),
            ]
        return [(*pair, False) for pair in found]
    on_child = ["none", "parent", "closed", "not better", "closed or not better"]
    found = [*product(on_child, ["none", "closed", "closed cheaply"], [False, True])]
    found += [("not better", "worse", False), ("not better", "worse", True), ("worse", "worse", False)]
    found += [("path", "none", False), ("worse", "none", False)]
    if method.algorithm in ("bfs", "greedy"):
        found.append(("seen", "none", False))
    return found


def frontier_search(method, start, steps, on_child, on_entry, prints_first):
    """How many steps this program can print. An entry is (priority, g, path)."""
    memory = {"path": None, "parent": -2}.get(on_child, -1)
    uses_g = method.algorithm != "greedy" or any(figures for _, figures in steps)
    uses_g = uses_g or any(word in on_child + on_entry for word in ("better", "worse", "cheaply"))
    states, goal_made = {(((0, 0, (start,)),), frozenset({(start, 0)}), frozenset())}, None
    for number, (board, figures) in enumerate(steps):
        following = set()
        for frontier, best, closed in states:
            best, closed = dict(best), dict(closed)

            def dropped(entry, best=best, closed=closed):
                return CHECKS[on_entry](entry[2][-1], entry[1], (), best, closed)

            live = [entry for entry in frontier if prints_first or not dropped(entry)]
            early = board == method.goal and goal_made == number
            for entry in {e for e in live if e[2][-1] == board and (early or e[0] == live[0][0])}:
                _, g, path = entry
                if not method.prints(board, [g, best[board]], figures):
                    continue
                if board == method.goal:
                    return number + 1
                rest, new_best, new_closed = list(live), dict(best), dict(closed)
                rest.remove(entry)
                if not dropped(entry):
                    new_closed[board] = g
                    for child, cost in method.successors(board, g):
                        if not CHECKS[on_child](child, cost, path, new_best, new_closed):
                            cost = cost if uses_g else 0
                            new_best[child] = min(cost, new_best.get(child, cost))
                            rest.append((method.f(child, cost), cost, (*path, child)[memory:]))
                            if child == method.goal and goal_made is None:
                                goal_made = number + 1
                following.add(
                    (tuple(sorted(rest)), frozenset(new_best.items()), frozenset(new_closed.items()))
                )
        if not following:
            return number
        states = following
    return len(steps)


class StopError(Exception):
    pass


def depth_first_search(method, start, steps, on_child, on_entry, first_bound):
    """How many steps this program can print, if it always picks the child that the trace names."""
    done, goal_made = 0, None

    def enter(path, g, bound):
        nonlocal done, goal_made
        if not method.prints(path[-1], [g], steps[done][1]):
            raise StopError
        done += 1
        if done == len(steps) or path[-1] == method.goal:
            raise StopError
        closed[path[-1]], closed[path[-1], g], todo = g, g, {}
        for child, cost in method.successors(path[-1], g) if len(path) <= method.depth else []:
            if CHECKS[on_child](child, cost, path, best, closed):
                continue
            if child == method.goal and goal_made is None:
                goal_made = done
            if method.f(child, cost) <= bound:
                todo[child], best[child] = cost, min(cost, best.get(child, cost))
            else:
                over.append(method.f(child, cost))
        if goal_made == done and steps[done][0] == method.goal:
            enter((*path, method.goal), dict(method.successors(path[-1], g))[method.goal], bound)
        while todo := {b: c for b, c in todo.items() if not CHECKS[on_entry](b, c, (), best, closed)}:
            if steps[done][0] not in todo:
                raise StopError
            enter((*path, steps[done][0]), todo.pop(steps[done][0]), bound)

    bound = first_bound
    try:
        while steps[done][0] == start:
            best, closed, over = {start: 0}, {}, []
            enter((start,), 0, bound)
            if not over:
                break
            bound = min(over)
    except StopError:
        pass
    return done


def first_impossible(start, goal, cols, steps, **settings):
    """Counted from 1; None if some correct program prints every step."""
    method, furthest = Method(goal, cols, **settings), 0
    bounds = {"idastar": [method.f(start, 0)], "iddfs": [0, 1]}.get(method.algorithm, [math.inf])
    for on_child, on_entry, prints_first in programs(method):
        if method.algorithm in ("idastar", "iddfs", "dfs", "dls"):
            reached = max(depth_first_search(method, start, steps, on_child, on_entry, b) for b in bounds)
        else:
            reached = frontier_search(method, start, steps, on_child, on_entry, prints_first)
        if reached == len(steps):
            return None
        furthest = max(furthest, reached)
    return furthest + 1
