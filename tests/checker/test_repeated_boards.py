"""Where a search comes to a board again and again, its steps are still told from whatever else it prints."""

from itertools import count, cycle, islice, product

import pytest

from tests.checker.test_printed_output import children, h
from tests.support import puzzle_of
from tilescope.checker.printed_work import check_expansions
from tilescope.errors import InputError
from tilescope.searches.options.options import Options
from tilescope.work import finish

GOAL, STARTS = "123804765", ["283164705", "281043765", "134805726", "862103745"]


def tree_bfs(start):
    queue = [[start]]
    for path in queue:
        yield path
        queue += [[*path, child] for child in children(path[-1])]


def tree_astar(start):
    waiting = [[start]]
    while True:
        waiting.sort(key=lambda path: len(path) + h(path[-1]))
        yield (path := waiting.pop(0))
        waiting += [[*path, child] for child in children(path[-1])]


def deepening(estimate, makes_undo):
    def dive(path, bound):
        if len(path) - 1 + estimate(path[-1]) <= bound:
            yield path
            for child in children(path[-1]):
                if makes_undo or child not in path:
                    yield from dive([*path, child], bound)

    step = 2 if estimate is h else 1
    return lambda start: (path for bound in count(estimate(start), step) for path in dive([start], bound))


SEARCHES = {
    "tree BFS": ("bfs", tree_bfs),
    "tree A*": ("astar", tree_astar),
    "IDA*": ("idastar", deepening(h, makes_undo=False)),
    "IDA* with undo moves": ("idastar", deepening(h, makes_undo=True)),
    "IDDFS": ("iddfs", deepening(lambda board: 0, makes_undo=False)),
    "IDDFS with undo moves": ("iddfs", deepening(lambda board: 0, makes_undo=True)),
}
DRESSES = {
    "bare": lambda path: path[-1],
    "labelled": lambda path: f"Expanding:\n{path[-1]}\n",
    "with its path": lambda path: f"node {path[-1]}\npath {path}",
    "with its path in lines": lambda path: f"node {path[-1]}\nPath so far:\n" + "\n".join(path),
    "with its parent": lambda path: f"state: {path[-1]}" + "".join(f"\nparent: {up}" for up in path[-2:-1]),
    "with its children": lambda path: f"node {path[-1]}\nchildren {children(path[-1])}",
    "with each child": lambda path: "\n  child ".join([f"node {path[-1]}", *children(path[-1])]),
}

_QUICK = set(zip(cycle(SEARCHES), DRESSES))
every_search_in_every_dress = pytest.mark.parametrize(
    ("search", "dress"),
    [
        pytest.param(*pair, marks=() if pair in _QUICK else pytest.mark.slow)
        for pair in product(SEARCHES, DRESSES)
    ],
)


def until_goal(paths):
    for path in islice(paths, 600):
        yield path
        if path[-1] == GOAL:
            return


def checked(start, lines, algorithm):
    return finish(check_expansions(puzzle_of(start, GOAL), "\n".join(lines), Options(algorithm)))


@every_search_in_every_dress
def test_every_step_is_read(search, dress):
    algorithm, paths_from = SEARCHES[search]
    for start, banner in product(STARTS, ["", "My solver"]):
        paths = list(until_goal(paths_from(start)))
        report = checked(start, [banner, *map(DRESSES[dress], paths)], algorithm)
        assert (len(report.steps), report.right) == (len(paths), True), (start, banner, report.message)


@pytest.mark.slow
@every_search_in_every_dress
def test_a_slip_is_blamed_on_the_same_step_in_any_dress(search, dress):
    algorithm, paths_from = SEARCHES[search]
    for start, step in product(STARTS[1:], [4, 5, 7]):
        paths = list(until_goal(paths_from(start)))[:60]
        paths[step - 1 : step - 1] = [[*paths[step - 2], max(children(paths[step - 2][-1]), key=h)]] * 2
        plain = checked(start, map(DRESSES["bare"], paths), algorithm)
        dressed = checked(start, ["My solver", *map(DRESSES[dress], paths)], algorithm)
        assert plain.verdict == "mistake" and dressed.first_mistake == plain.first_mistake, (start, step)


def test_a_program_that_goes_round_in_circles_is_not_right_so_far():
    report = checked(STARTS[0], ["My solver", *[STARTS[0], children(STARTS[0])[0]] * 300], "astar")
    assert report.verdict == "mistake"


@pytest.mark.parametrize("start", ["123084765", "023184765", "203184765", *STARTS[:1]])
@pytest.mark.parametrize("prints_start", [False, True])
def test_the_children_of_a_bfs_go_on_past_the_goal_and_are_no_mistake(start, prints_start):
    queue = [start]
    for board in queue:
        if board == GOAL:
            break
        queue += [child for child in children(board) if child not in queue]
    with pytest.raises(InputError, match="are the children"):
        checked(start, queue[not prints_start :], "bfs")
    queue += [child for board in list(queue) for child in children(board) if child not in queue]
    assert "had ended with the goal" in checked(start, queue, "bfs").message


def test_iterations_that_mark_children_as_seen_are_a_mistake_and_no_list_of_children():
    boards = []
    for limit in range(14):
        stack, seen = [(STARTS[3], 0)], {STARTS[3]}
        while stack:
            board, depth = stack.pop()
            boards.append(board)
            new = [child for child in children(board) if child not in seen and depth < limit]
            seen.update(new)
            stack += [(child, depth + 1) for child in new]
    assert "a visited set keeps" in checked(STARTS[3], boards, "iddfs").diagnosis.bug


def test_a_visited_set_that_never_grows_is_named():
    paths = until_goal(path for path in tree_bfs(STARTS[1]) if STARTS[1] not in path[1:])
    assert "but the start" in checked(STARTS[1], [path[-1] for path in paths], "bfs").diagnosis.bug
