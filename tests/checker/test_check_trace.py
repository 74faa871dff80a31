"""Verdicts on traces whose answers were worked out beforehand, and the ways that programs print them."""

import pytest

from tests.support import EASY, POJ, cases, puzzle_of, settled, trace_of
from tilescope.checker.printed_work import check_expansions
from tilescope.checker.replay import replays
from tilescope.searches.options.parsing import parse_options
from tilescope.work import finish

SAMPLES = cases("traces")
# A* with Manhattan takes these in turn, and nothing ties.
RIGHT = ["283164705", "283104765", "203184765", "023184765", "123084765", "123804765"]
GOAL = RIGHT[-1]
# Here the best-looking move leads nowhere, so the path is not all that A* expands.
WINDING = {"start": "1,6,2/4,8,0/7,3,5", "goal": "blank-last"}


@pytest.fixture
def check(client):
    def ask(expansions, **form):
        text = expansions if isinstance(expansions, str) else "\n".join(expansions)
        form = {"start": EASY, "goal": "spiral", "expansions": text} | form
        return settled(lambda: client.post("/api/check", data=form)).json

    return ask


def taken(start, goal="", run="astar"):
    trace = trace_of(start, goal, run)
    return ["".join(map(str, row)) for row in trace.taken_tiles(1, trace.steps)]


def outcome(result):
    return result["verdict"], result["first_mistake"], result["complete"]


def grid(board):
    return "\n".join(" ".join(board[first : first + 3]) for first in (0, 3, 6))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["kind"])
def test_the_public_samples(check, sample):
    result = check(**{name: value for name, value in sample.items() if name not in ("kind", "first_mistake")})
    assert result["first_mistake"] == sample["first_mistake"]
    assert (result["verdict"] == "mistake") == (sample["first_mistake"] is not None)


def test_a_trace_that_stops_early_is_right_so_far(check):
    assert outcome(check(RIGHT)) == ("same", None, True)
    assert outcome(check(RIGHT[:-1])) == ("same", None, True)
    assert outcome(check(RIGHT[:3])) == ("same", None, False)
    assert check(RIGHT[:3])["message"].startswith("Right so far")


def test_nothing_may_follow_the_goal(check):
    assert outcome(check([*RIGHT, "103824765"]))[:2] == ("mistake", 7)


def test_another_method_is_a_diagnosis_and_never_a_pass(check):
    result = check(taken(POJ, run="greedy"), start=POJ, goal="")
    assert result["verdict"] == "mistake"
    assert "right for Greedy · Manhattan" in result["message"] and "g is missing" in result["message"]
    assert {match["algorithm"] for match in result["matching"]} == {"greedy"}


@pytest.mark.parametrize(
    ("run", "setting"),
    [("astar:manhattan-with-blank", "heuristic"), ("astar:duplicates=first", "duplicates")],
)
def test_the_usual_faults_are_right_only_when_they_were_set(check, run, setting):
    start, value = "1,6,2/4,8,0/7,3,5", run.replace("=", ":").split(":")[-1]
    boards = taken(start, run=run)
    unset = check(boards, start=start, goal="")
    assert unset["verdict"] == "mistake" and unset["matching"][0][setting] == value
    assert check(boards, start=start, goal="", **{setting: value})["verdict"] == "same"


def test_duplicates_are_handled_one_way_throughout(check):
    """A trace that takes a board again, as tree search does, cannot go on as if it had a closed set."""
    tree, graph = taken(POJ, run="astar:duplicates=keep:undo=make:limit=60"), taken(POJ, run="astar:limit=60")
    again = next(step for step, board in enumerate(tree) if board in tree[:step])
    mixed = tree[: again + 1] + [board for board in graph if board not in tree[: again + 1]]
    assert check(tree, start=POJ, goal="")["verdict"] == "convention"
    assert check(mixed, start=POJ, goal="")["first_mistake"] > again + 1


def test_a_solution_path_is_told_from_a_trace(check):
    puzzle = puzzle_of(**WINDING)
    path = [str(board) for board in puzzle.start.walk(trace_of(**WINDING).summary.moves)]
    for boards in (path, path[::-1]):
        result = check(boards, **WINDING)
        assert result["verdict"] == "unjudged" and result["solution_path"]
        assert result["solution"]["length"] == 11
    assert check(RIGHT)["verdict"] == "same"


SCORED = [(board, g, 5 - g) for g, board in enumerate(RIGHT)]
STYLES = {
    "beside": lambda board, g, h: f"{board} g={g} h={h} f={g + h}",
    "a sum": lambda board, g, h: f"{board}  {g}+{h}={g + h}",
    "h first": lambda board, g, h: f"{board}  f = h + g = {h} + {g} = {g + h}",
    "with its working": lambda board, g, h: f"{board}  h = 0+{h}+0 = {h}; g = {g}+0 = {g}",
    "spelt out": lambda board, g, h: f"f(n) = g(n) + h(n) = {g} + {h} = {g + h}\n{grid(board)}\n",
    "above": lambda board, g, h: f"G: {g}\nH: {h}\n{grid(board)}",
    "below": lambda board, g, h: f"{grid(board)}\ng_score = {g}, h_score = {h:.2f}\n",
    "a dictionary": lambda board, g, h: str({"board": list(map(int, board)), "g": g, "h": h}),
    "among counters": lambda board, g, h: f"[0.0{g}s] open: {g + 7}, max f = 9\nh is {h}\n{grid(board)}",
}


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("echo", ["", f"Start:\n{grid(RIGHT[0])}\nGoal:\n{grid(GOAL)}\n\n"], ids=["", "echo"])
def test_printed_figures_are_checked_wherever_they_stand(check, style, echo):
    def printed(scored):
        return echo + "\n".join(STYLES[style](*step) for step in scored) + "\nDone in 0.01 s"

    assert outcome(check(printed(SCORED))) == ("same", None, True)
    for step in (1, 4, 6):
        board, g, h = SCORED[step - 1]
        result = check(printed([*SCORED[: step - 1], (board, g, h + 1), *SCORED[step:]]))
        assert (result["first_mistake"], result["first_difference"]) == (step, None)
        assert f"but this board has h = {h}" in result["message"]


@pytest.mark.parametrize(("h", "right"), [("4.41", True), ("4.4", True), ("4.414213", True), ("4.6", False)])
def test_a_real_value_may_be_rounded(check, h, right):
    result = check(f"{RIGHT[0]} h={h}", heuristic="euclidean")
    assert (result["verdict"] == "same") == right


@pytest.mark.parametrize(
    "ending",
    [[GOAL], RIGHT, RIGHT[::-1], RIGHT[1:], [GOAL, *RIGHT]],
    ids=["goal again", "path", "path backwards", "path without the start", "both"],
)
def test_what_is_printed_after_the_goal_is_passed_over(check, ending):
    result = check([*RIGHT, "Found it:", *ending])
    assert (*outcome(result), result["steps"]) == ("same", None, True, 6)


@pytest.mark.parametrize("joint", ["\t", ",", " | "])
def test_figures_are_checked_in_the_columns_of_a_table(check, joint):
    rows = [["step", "board", "g", "h", "f"], *([g + 1, board, g, h, g + h] for board, g, h in SCORED)]
    assert check([joint.join(map(str, row)) for row in rows])["verdict"] == "same"
    rows[3][2] = 3
    assert check([joint.join(map(str, row)) for row in rows])["first_mistake"] == 3


@pytest.mark.parametrize(
    "style",
    [
        lambda board, others: f"Expanding {board}\n" + "\n".join(f"  generated #9 {b}" for b in others),
        lambda board, others: f"pop {board} (queue size 4)\nOPEN: " + ", ".join(others),
        lambda board, others: f"Current:\n{grid(board)}\nChildren:\n" + "\n\n".join(map(grid, others)),
        lambda board, others: f"node {board} parent {others[0]}",
    ],
)
def test_boards_that_are_only_mentioned_are_no_steps(check, style):
    def printed(boards):
        starts = [puzzle_of(board).start for board in boards]
        near = [["".join(map(str, board.slide(move).tiles)) for move in board.exits] for board in starts]
        return list(map(style, boards, near))

    assert outcome(check(printed(RIGHT))) == ("same", None, True)
    assert check(printed([*RIGHT[:3], "230184765", *RIGHT[3:]]))["first_mistake"] == 4


def test_a_numbered_start_is_a_step_and_no_echo(check):
    numbered = [f"{number}. {board}" for number, board in enumerate([RIGHT[0], *RIGHT], 1)]
    assert check(numbered)["first_mistake"] == 2
    assert check([RIGHT[0], *RIGHT])["verdict"] == "same"


def deepening(start, listing_cutoffs=False, rise=None):
    """IDA* with Manhattan, which may print each board before it tests the bound."""
    puzzle, printed = puzzle_of(start), []

    def h(board):
        return sum(board.shape.distance(cell, tile - 1) for cell, tile in enumerate(board.tiles) if tile)

    def enter(path, bound):
        is_over = len(path) - 1 + h(path[-1]) > bound
        if listing_cutoffs or not is_over:
            printed.append(str(path[-1]))
        children = [] if is_over else [path[-1].slide(move) for move in path[-1].exits]
        return path[-1] == puzzle.goal or any(
            enter([*path, c], bound) for c in children if c not in path[-2:]
        )

    bound = h(puzzle.start)
    while not enter([puzzle.start], bound):
        bound += rise or 2
    return printed


@pytest.mark.parametrize(
    ("habit", "said"), [({"listing_cutoffs": True}, "cuts it off"), ({"rise": 1}, "by 1")]
)
def test_harmless_habits_of_ida_star_are_right(check, habit, said):
    result = check(
        deepening("1,6,2/4,8,0/7,3,5", **habit), start="1,6,2/4,8,0/7,3,5", goal="", algorithm="idastar"
    )
    assert outcome(result) == ("tie-break", None, True) and said in result["message"]


def test_one_board_over_the_bound_is_a_slip_and_no_habit(check):
    result = check([RIGHT[0], "283164075", *RIGHT[1:]], algorithm="idastar")
    assert result["first_mistake"] == 2
    assert "f 7, which is over the bound of 5" in result["message"]


@pytest.mark.parametrize(
    ("algorithm", "boards", "step", "said"),
    [
        ("hill-climbing", [RIGHT[0], "283164075"], 2, "h 6, but another child has h 4"),
        ("rbfs", [*RIGHT[:2], "283014765"], 3, "f of 7"),
        ("beam", [*RIGHT[:2], "203184765"], 3, "depth 2, but one with depth 1"),
        ("bidirectional", [RIGHT[0], GOAL, *RIGHT[1:3]], 4, "depth 2, but one with depth 1"),
        ("annealing", [RIGHT[0], RIGHT[2]], 2, "no board expanded so far has your board as a child"),
        ("dfs", [*RIGHT[:2], "283164075"], 3, "finishes the branch"),
        ("astar", [RIGHT[0], "283104756"], 2, "miscopied"),
    ],
)
def test_each_method_says_why_a_step_is_impossible(check, algorithm, boards, step, said):
    result = check(boards, algorithm=algorithm)
    assert result["first_mistake"] == step and said in result["message"]


def test_what_cannot_be_judged_is_neither_passed_nor_condemned(check):
    assert outcome(check([*RIGHT[:3], *RIGHT[1:]], algorithm="annealing"))[:2] == ("unjudged", None)


def test_long_tree_searches_with_many_twins_are_followed(check):
    for run in ("astar:misplaced:duplicates=path:ties=fifo", "greedy:duplicates=path:ties=low-g"):
        boards = taken("8,6,7/2,5,4/3,0,1", run=f"{run}:limit=1200")
        form = dict(zip(("algorithm", "heuristic"), run.split(":")[: 1 + ("misplaced" in run)], strict=False))
        assert check(boards, start="8,6,7/2,5,4/3,0,1", goal="", **form)["verdict"] == "convention"
        boards.insert(-1, boards[0])
        assert check(boards, start="8,6,7/2,5,4/3,0,1", goal="", **form)["first_mistake"] == len(boards) - 1


@pytest.mark.parametrize("run", ["astar", "bfs", "dfs", "idastar", "iddfs", "dls:depth=6", "ucs:cost=tile"])
def test_a_wrong_trace_is_replayed_beside_a_run_that_is_right(run):
    puzzle, options = puzzle_of(POJ), trace_of(POJ, run=f"{run}:limit=1").options
    options = parse_options({k: str(v) for k, v in options.values().items() if k != "limit"}, puzzle.shape)
    boards = taken(POJ, run=f"{run}:order=rldu:limit=30")
    boards.insert(20, boards[19])
    theirs, corrected = finish(replays(finish(check_expansions(puzzle, "\n".join(boards), options))))

    def listed(trace):
        return ["".join(map(str, row)) for row in trace.taken_tiles(1, trace.steps)]

    assert listed(theirs)[:21] == boards[:21]
    assert listed(corrected)[:20] == boards[:20] and corrected.steps > 21
    assert finish(check_expansions(puzzle, "\n".join(listed(corrected)), options)).right
    assert theirs.frame(20).frontier.size == corrected.frame(20).frontier.size > 0


@pytest.mark.parametrize(
    ("expansions", "status", "said"),
    [(f"{POJ}\n{POJ}\n1,2,3/4,5,6/7,7,0", 400, "Line 3"), (f"{EASY}\n{RIGHT[1]}", 400, "This begins with")],
    ids=["bad", "another start"],
)
def test_a_bad_paste_gets_a_message_and_stays(client, expansions, status, said):
    response = settled(lambda: client.post("/check", data={"start": POJ, "expansions": expansions}))
    assert response.status_code == status
    assert said in response.text and expansions in response.text


@pytest.mark.parametrize("algorithm", ["iddfs", "idastar", "astar"])
def test_a_board_that_never_waited_is_drawn_in_the_replay(client, algorithm):
    boards = [RIGHT[0], "283164075", "283064175", "283164075", *RIGHT[1:]]
    form = {"start": EASY, "goal": "spiral", "algorithm": algorithm, "expansions": "\n".join(boards)}
    message = settled(lambda: client.post("/api/check", data=form)).json["message"]
    page = settled(lambda: client.post("/replay", data=form))
    assert page.status_code == 200
    assert "Your trace" in page.text and message.partition(":")[0] in page.text
