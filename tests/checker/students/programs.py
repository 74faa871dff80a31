"""Programs in the styles that students write. Each is correct until it is given one of its faults.

A program gets a `Job`, prints through it, and marks each board that it means as a step.
"""

import heapq
import itertools
import math
import queue
from collections import deque
from dataclasses import dataclass, field
from random import Random

PROGRAMS = {}


class EnoughError(Exception):
    pass


@dataclass
class Job:
    start: tuple
    goal: tuple
    cols: int
    order: str
    random: Random
    fault: str | None = None
    most: int = 60
    method: dict = field(default_factory=dict)
    lines: list = field(default_factory=list)
    steps: list = field(default_factory=list)
    finished: bool = False

    def print(self, *parts):
        self.lines.append(" ".join(map(str, parts)))

    def step(self, board, **figures):
        """Call this before printing the board."""
        if len(self.steps) == self.most:
            raise EnoughError
        self.steps.append((tuple(board), figures))

    def run(self, program):
        try:
            program(self)
            self.finished = True
        except EnoughError:
            pass
        return "\n".join(self.lines)


def program(*faults):
    def register(function):
        function.faults = faults
        PROGRAMS[function.__name__] = function
        return function

    return register


def neighbours(job, board):
    board, found = list(board), []
    blank = board.index(0)
    for move in job.order[:3] if job.fault == "a move is missing" else job.order:
        cell = blank + {"u": -job.cols, "d": job.cols, "l": -1, "r": 1}[move]
        wraps = move in "lr" and cell // job.cols != blank // job.cols
        if 0 <= cell < len(board) and (not wraps or job.fault == "moves wrap round"):
            child = board[:]
            child[blank], child[cell] = child[cell], 0
            found.append(tuple(child))
    return found


def offsets(job, board):
    goal = (*range(1, len(board)), 0) if job.fault == "wrong goal" else job.goal
    for cell, tile in enumerate(board):
        if tile or job.fault == "blank counted":
            home = goal.index(tile)
            yield abs(cell // job.cols - home // job.cols), abs(cell % job.cols - home % job.cols)


def manhattan(job, board):
    return sum(down + across for down, across in offsets(job, board))


def misplaced(job, board):
    return sum(1 for down, across in offsets(job, board) if down or across)


def euclidean(job, board):
    return sum(math.hypot(down, across) for down, across in offsets(job, board))


def rows(job, board):
    return [list(board[first : first + job.cols]) for first in range(0, len(board), job.cols)]


def spaced(board):
    return " ".join(map(str, board))


@program("blank counted", "g left out", "wrong goal", "a move is missing", "marked when queued")
def heap_of_tuples(job):
    job.method = {"algorithm": "astar"}
    heap, closed = [(0, job.start, 0)], set()
    queued = {job.start}
    while heap:
        _, board, g = heapq.heappop(heap)
        if board in closed:
            continue
        closed.add(board)
        job.step(board)
        job.print(spaced(board))
        if board == job.goal:
            return
        for child in neighbours(job, board):
            if child not in (queued if job.fault == "marked when queued" else closed):
                queued.add(child)
                so_far = 0 if job.fault == "g left out" else g + 1
                heapq.heappush(heap, (so_far + manhattan(job, child), child, g + 1))


@program("blank counted", "heap upside down", "moves wrap round")
def game_tree(job):
    """No closed set: only the parent is left out, and the heap breaks ties as it pleases."""
    job.method = {"algorithm": "astar"}

    class SearchNode:
        def __init__(self, board, previous):
            self.board, self.previous = board, previous
            self.moves = previous.moves + 1 if previous else 0
            self.priority = self.moves + manhattan(job, board)

        def __lt__(self, other):
            if job.fault == "heap upside down":
                return self.priority > other.priority
            return self.priority < other.priority

    pq = [SearchNode(job.start, None)]
    for count in itertools.count():
        node = heapq.heappop(pq)
        job.step(node.board)
        job.print(f"Step {count}: priority = {node.priority}")
        for row in rows(job, node.board):
            job.print(*(f"{tile:2}" for tile in row))
        job.print()
        if node.board == job.goal:
            return
        for board in neighbours(job, node.board):
            if not node.previous or board != node.previous.board:
                heapq.heappush(pq, SearchNode(board, node))


@program("blank counted", "g starts at 1", "wrong goal", "never sorted")
def menu_and_sorted_list(job):
    """It looks in the explored list only when it makes a child, so it may expand a board twice."""
    choice = job.random.choice([1, 2, 3])
    name, estimate = [("zero", lambda *_: 0), ("misplaced", misplaced), ("euclidean", euclidean)][choice - 1]
    job.method = {"algorithm": "astar", "heuristic": name}
    job.print("Welcome to my puzzle solver. Type 1 for a default puzzle, or 2 for your own: 2")
    job.print("Your puzzle:")
    for row in rows(job, job.start):
        job.print(*row)
    job.print(f"Select algorithm (1, 2 or 3): {choice}")
    nodes, explored = [(int(job.fault == "g starts at 1"), estimate(job, job.start), job.start)], []
    while nodes:
        if job.fault != "never sorted":
            nodes.sort(key=lambda node: node[0] + node[1])
        g, h, board = nodes.pop(0)
        job.step(board, g=g, h=h)
        job.print(f"The best state to expand with g(n) = {g} and h(n) = {round(h, 3)} is...")
        for row in rows(job, board):
            job.print(row)
        if board == job.goal:
            job.print(f"Goal!!! Expanded {len(explored)} nodes; the queue held at most {len(nodes)}.")
            job.print("Time: 0.0132 seconds")
            return
        explored.append(board)
        nodes += [(g + 1, estimate(job, b), b) for b in neighbours(job, board) if b not in explored]


@program("blank counted", "cheaper path ignored", "g left out", "f is not updated")
def open_set_and_scores(job):
    job.method = {"algorithm": "astar"}
    open_set, came_from = {job.start}, {}
    g_score, f_score = {job.start: 0}, {job.start: manhattan(job, job.start)}
    for count in itertools.count(1):
        current = min(open_set, key=f_score.get)
        g, h, f = g_score[current], manhattan(job, current), f_score[current]
        job.step(current, g=g, h=h, f=f)
        job.print(f"{count}. {list(current)}  g={g} h={h} f={f}")
        if current == job.goal:
            break
        open_set.remove(current)
        for neighbour in neighbours(job, current):
            is_new = neighbour not in g_score
            if is_new or (g + 1 < g_score[neighbour] and job.fault != "cheaper path ignored"):
                came_from[neighbour], g_score[neighbour] = current, g + 1
                if is_new or job.fault != "f is not updated":
                    f_score[neighbour] = manhattan(job, neighbour) + (job.fault != "g left out") * (g + 1)
                open_set.add(neighbour)
    path = [current]
    while path[-1] in came_from:
        path.append(came_from[path[-1]])
    job.print(f"Solution in {len(path) - 1} moves:")
    for board in reversed(path):
        job.print(list(board))


@program("blank counted", "weight forgotten", "cheaper path ignored")
def priority_queue_and_costs(job):
    """An entry that a cheaper one has overtaken stays queued, and is printed when its turn comes."""
    weight = job.random.choice([1, 1.5, 2])
    job.method = {"algorithm": "astar", "weight": str(weight)}
    weight = 1 if job.fault == "weight forgotten" else weight
    frontier, cost_so_far, ticket = queue.PriorityQueue(), {job.start: 0}, itertools.count(1)
    frontier.put((0, 0, job.start))
    while not frontier.empty():
        current = frontier.get()[2]
        job.step(current, g=cost_so_far[current], h=manhattan(job, current))
        for row in rows(job, current):
            job.print(*(tile or "_" for tile in row))
        job.print(f"g: {cost_so_far[current]}, h: {manhattan(job, current)}\n-----")
        if current == job.goal:
            return
        for following in neighbours(job, current):
            cost = cost_so_far[current] + 1
            if following in cost_so_far and job.fault == "cheaper path ignored":
                continue
            if cost < cost_so_far.get(following, math.inf):
                cost_so_far[following] = cost
                frontier.put((cost + weight * manhattan(job, following), -next(ticket), following))


@program("blank counted", "g left out")
def no_memory_at_all(job):
    job.method = {"algorithm": "astar"}
    paths = [[job.start]]
    while True:
        scores = [manhattan(job, path[-1]) + (job.fault != "g left out") * len(path) for path in paths]
        path = paths.pop(job.random.choice([i for i, score in enumerate(scores) if score == min(scores)]))
        job.step(path[-1])
        job.print(rows(job, path[-1]))
        if path[-1] == job.goal:
            return
        paths += [[*path, board] for board in neighbours(job, path[-1])]


@program("a stack for a queue", "a move is missing", "moves wrap round")
def queue_with_early_test(job):
    job.method = {"algorithm": "bfs"}
    prints_goal = job.random.random() < 0.5

    def show(board):
        job.step(board)
        job.print("+" + "---+" * job.cols)
        for row in rows(job, board):
            job.print("|", " | ".join(str(tile) for tile in row), "|")
        job.print("+" + "---+" * job.cols)

    fringe, seen = deque([job.start]), {job.start}
    while fringe:
        board = fringe.pop() if job.fault == "a stack for a queue" else fringe.popleft()
        show(board)
        for child in neighbours(job, board):
            if child == job.goal:
                if prints_goal:
                    show(child)
                job.print("Found it after", len(seen), "states")
                return
            if child not in seen:
                seen.add(child)
                fringe.append(child)


@program("children go in front", "start never marked", "depth starts at 1")
def list_as_a_queue(job):
    """It prints the goal only in its closing message."""
    job.method = {"algorithm": "bfs"}
    job.print("Start:", spaced(job.start))
    job.print("Goal:", spaced(job.goal))
    todo, done = [(job.start, int(job.fault == "depth starts at 1"))], []
    while todo:
        board, depth = todo.pop(0)
        if board == job.goal:
            job.print("Reached the goal at depth", depth)
            return
        if board in done:
            continue
        if depth or job.fault != "start never marked":
            done.append(board)
        job.step(board, g=depth)
        job.print(f"Visiting {board} (g={depth}, queue size {len(todo)})")
        children = [(child, depth + 1) for child in neighbours(job, board)]
        todo = children + todo if job.fault == "children go in front" else todo + children


@program("gives up a branch", "moves wrap round")
def recursive_dive(job):
    job.method = {"algorithm": "dfs"}
    visited = set()

    def dfs(board, depth):
        visited.add(board)
        job.step(board)
        job.print(",".join(map(str, board)))
        if board == job.goal:
            return True
        if job.fault == "gives up a branch" and depth == 9:
            return False
        return any(child not in visited and dfs(child, depth + 1) for child in neighbours(job, board))

    dfs(job.start, 0)


@program("a queue for a stack", "start never marked")
def stack_that_shows_children(job):
    job.method = {"algorithm": "dfs"}
    stack, seen = [job.start], set() if job.fault == "start never marked" else {job.start}
    while stack:
        board = stack.pop(0 if job.fault == "a queue for a stack" else -1)
        job.step(board)
        job.print("Expanding:", list(board))
        if board == job.goal:
            return
        job.print("Children:")
        for child in neighbours(job, board):
            if child not in seen:
                job.print("   ", list(child))
                seen.add(child)
                stack.append(child)


@program("one level too deep", "two levels too shallow", "a move is missing")
def limited_recursion(job):
    limit = job.random.randint(3, 7)
    job.method = {"algorithm": "dls", "depth": str(limit)}
    limit += {"one level too deep": 1, "two levels too shallow": -2}.get(job.fault, 0)

    def dls(path):
        job.step(path[-1])
        job.print(f"depth {len(path) - 1}:", spaced(path[-1]))
        if path[-1] == job.goal:
            return True
        children = neighbours(job, path[-1]) if len(path) <= limit else []
        return any(dls([*path, child]) for child in children if child not in path)

    job.print("Solved" if dls([job.start]) else "Cutoff")


@program("limit doubles", "one visited set", "a move is missing")
def deeper_and_deeper(job):
    job.method = {"algorithm": "iddfs"}
    limit = job.random.choice([0, 1])
    while True:
        job.print(f"=== Depth limit {limit} ===")
        stack, visited = [(job.start, 0)], set()
        while stack:
            board, depth = stack.pop()
            if job.fault == "one visited set" and board in visited:
                continue
            visited.add(board)
            job.step(board)
            job.print(spaced(board))
            if board == job.goal:
                return
            if depth < limit:
                stack += [(child, depth + 1) for child in neighbours(job, board)]
        limit += max(limit, 1) if job.fault == "limit doubles" else 1


@program("blank counted", "bound jumps", "wrong goal")
def bounded_recursion(job):
    """It tries the most promising child first."""
    job.method = {"algorithm": "idastar"}

    def search(path, bound):
        g, h = len(path) - 1, manhattan(job, path[-1])
        if g + h > bound:
            return g + h
        job.step(path[-1], g=g, h=h, f=g + h)
        job.print(spaced(path[-1]), f"   f = {g} + {h} = {g + h}")
        if path[-1] == job.goal:
            return None
        lowest = math.inf
        for child in sorted(neighbours(job, path[-1]), key=lambda board: manhattan(job, board)):
            if child not in path:
                if (over := search([*path, child], bound)) is None:
                    return None
                lowest = min(lowest, over)
        return lowest

    bound = manhattan(job, job.start)
    while bound is not None:
        job.print(f"New bound f = {bound}")
        bound = search([job.start], bound)
        if bound and job.fault == "bound jumps":
            bound += 2


@program("blank counted", "g left in", "a move is missing")
def nearest_first(job):
    job.method = {"algorithm": "greedy"}
    waiting, closed = [(job.start, 0)], set()
    while waiting:
        job.random.shuffle(waiting)
        waiting.sort(key=lambda entry: manhattan(job, entry[0]) + (job.fault == "g left in") * entry[1])
        board, g = waiting.pop(0)
        job.step(board)
        job.print("/".join(",".join(map(str, row)) for row in rows(job, board)))
        if board == job.goal:
            return
        closed.add(board)
        waiting += [(child, g + 1) for child in neighbours(job, board) if child not in closed]


@program("every move costs 1", "cheaper path ignored")
def dijkstra(job):
    job.method = {"algorithm": "ucs", "cost": "tile"}
    distance, heap = {job.start: 0}, [(0, job.start)]
    while heap:
        g, board = heapq.heappop(heap)
        if g > distance[board]:
            continue
        job.step(board, g=g)
        job.print({"state": list(board), "g": g})
        if board == job.goal:
            return
        for child in neighbours(job, board):
            cost = g + (1 if job.fault == "every move costs 1" else child[board.index(0)])
            if child not in distance or (cost < distance[child] and job.fault != "cheaper path ignored"):
                distance[child] = cost
                heapq.heappush(heap, (cost, child))
