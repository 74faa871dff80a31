"""However a program dresses its steps up, right work is right and a slip is blamed on its own step."""

import json
from functools import cache

import pytest

from tests.support import EASY, run_cli, settled

RIGHT = ["283164705", "283104765", "203184765", "023184765", "123084765", "123804765"]
SLIPPED = [*RIGHT[:3], "230184765", *RIGHT[4:]]


def children(board):
    blank = board.index("0")
    cells = [c for c in range(9) if abs(c // 3 - blank // 3) + abs(c % 3 - blank % 3) == 1]
    return [board.translate(str.maketrans(f"0{board[c]}", f"{board[c]}0")) for c in cells]


@cache
def h(board):
    places = ((board.index(tile), RIGHT[-1].index(tile)) for tile in "12345678")
    return sum(abs(cell // 3 - home // 3) + abs(cell % 3 - home % 3) for cell, home in places)


def each(form, head="", tail=""):
    def write(boards):
        return "\n".join([head, *(form(board, g) for g, board in enumerate(boards)), tail]).strip()

    return write


def bare(board, g):
    return board


FORMS = {
    "children below": each(lambda b, g: f"Expanding {b}\nChildren: {' '.join(children(b))}"),
    "children beside": each(lambda b, g: f"Expanding {b} children: {' '.join(children(b))}"),
    "children as moves": each(
        lambda b, g: f"Expanding: {b}" + "".join(f"\nTrying: {c}" for c in children(b))
    ),
    "a table of lists": each(lambda b, g: f"{g} | {b} | {' '.join(children(b))}", "step | current | open"),
    "a column of parents": each(lambda b, g: f"{g},{b},{RIGHT[g - 1] if g else ''}", "step,state,parent"),
    "parents below": each(lambda b, g: f"state: {b}" + (f"\nparent: {RIGHT[g - 1]}" if g else "")),
    "the heuristic by name": each(lambda b, g: f"{b} heuristic={h(b)}"),
    "children by arrows": each(lambda b, g: "\n  -> ".join([b, *children(b)])),
    "children's figures": each(lambda b, g: b + "".join(f"\n move u: h={h(c)}" for c in children(b))),
    "g above and h below": each(lambda b, g: f"g={g}\n{b}\nh={h(b)}\n"),
    "a tuple of figures": each(lambda b, g: f"{b}\n(g, h, f) = ({g}, {h(b)}, {g + h(b)})"),
    "figures with slashes": each(lambda b, g: f"{b[:3]}\n{b[3:6]}\n{b[6:]}\ng/h/f = {g}/{h(b)}/{g + h(b)}\n"),
    "the goal beside each": each(lambda b, g: f"Comparing {b} with goal {RIGHT[-1]}"),
    "a number that looks like a board": each(lambda b, g: f"876543210\n{b[:3]}\n{b[3:6]}\n{b[6:]}"),
    "dots": each(lambda b, g: f"hash {'.'.join(b)}.  g(n): {g}"),
    "colours": each(lambda b, g: f"\x1b[32m{b}\x1b[0m"),
    "a prompt for h": each(bare, "Enter heuristic h: 2"),
    "an example": each(bare, "Enter the puzzle, for example 123456780"),
    "an id and a time": each(bare, "Student ID: 201934567", "Time: 152340987 ns"),
    "a summary": each(bare, tail="Solved. Initial h = 5, final g = 5"),
    "a path with g": each(bare, tail="Solution:\n" + "".join(f"g={g}\n{b}\n" for g, b in enumerate(RIGHT))),
}


def judged(client, text, start=EASY, goal="spiral"):
    return settled(
        lambda: client.post("/api/check", data={"start": start, "goal": goal, "expansions": text})
    ).json


@pytest.mark.parametrize("form", FORMS)
def test_the_verdict_does_not_depend_on_the_dress(client, form):
    right, wrong = (judged(client, FORMS[form](boards)) for boards in (RIGHT, SLIPPED))
    assert (right.get("verdict"), right.get("complete"), wrong.get("first_mistake")) == ("same", True, 4)


@pytest.mark.parametrize("line", ["h=9", "Heuristic value (h): 9", "g 1 h 9 f 5", "g/h/f = 1/9/5"])
def test_a_wrong_h_is_found_and_not_put_down_to_another_algorithm(client, line):
    first = line.replace("1", "0").replace("9", "5")
    verdict = judged(client, f"{RIGHT[0]} {first}\n{RIGHT[1]} {line}")
    assert verdict["first_mistake"] == 2 and "h = 9" in verdict["message"] and "FS" not in verdict["message"]


def test_a_space_may_be_the_blank_in_the_last_cell(client):
    assert judged(client, "1 2 3\n4 5 6\n7   8\n\n1 2 3\n4 5 6\n7 8  ", "123456708", "")["complete"]


@pytest.mark.parametrize("form", ["csv", "jsonl"])
@pytest.mark.parametrize("algorithm", ["astar", "bfs", "idastar"])
def test_its_own_exports_are_right(algorithm, form):
    run = ["--start", EASY, "--goal", "spiral", "--algorithm", algorithm]
    exported = run_cli("trace", *run, "--format", form).stdout
    assert run_cli("check", *run, "--trace", "-", stdin=exported).exit_code == 0


def test_steps_under_the_heading_of_an_iteration_are_not_passed_over(client):
    up, left, _ = children(RIGHT[0])
    text = f"Limit\n{RIGHT[0]}\nLimit\n{RIGHT[0]}\n{up}\n{left}\nLimit\n{RIGHT[0]}\n{up}"
    form = {"start": EASY, "goal": "spiral", "algorithm": "iddfs", "expansions": text}
    assert settled(lambda: client.post("/api/check", data=form)).json["first_mistake"] == 5


def test_a_search_from_one_end_is_not_bidirectional():
    run = ["--start", EASY, "--goal", "spiral", "--algorithm"]
    bfs = run_cli("trace", *run, "bfs", "--format", "csv").stdout
    verdict = json.loads(run_cli("check", *run, "bidirectional", "--json", "--trace", "-", stdin=bfs).stdout)
    assert verdict["first_mistake"] == 5 and "other end has not begun" in verdict["message"]


@pytest.mark.parametrize(
    ("text", "flags", "outcome"),
    [
        (each(bare, f"Start: {RIGHT[0]}\nGoal: {RIGHT[-1]}")(RIGHT), [], "right"),
        (each(bare, f"Goal:\n{RIGHT[-1]}\nStart:\n{RIGHT[0]}")(SLIPPED), [], "wrong"),
        (each(bare, "Enter a board, e.g. 1 2 3 4 5 6 7 8 0")(RIGHT), ["--goal", "spiral"], "right"),
        (RIGHT[-1], ["--goal", "spiral"], "unjudged"),
    ],
)
def test_a_file_may_bring_its_own_puzzle(text, flags, outcome):
    assert f",{outcome}," in run_cli("check", *flags, "--csv", "--trace", "-", stdin=text).stdout


def test_a_traceback_or_a_wrong_path_spoils_right_steps(client):
    steps = "\n".join(f"Expanding {board}" for board in RIGHT)
    crashed = judged(client, f"{steps}\nTraceback (most recent call last):\nKeyError: 3")
    assert (crashed["complete"], crashed["error"]) == (False, "KeyError: 3")
    slipped = judged(client, "\n".join([*SLIPPED, "KeyError: 3"]))
    assert slipped["first_mistake"] == 4 and "error after 6 steps: KeyError: 3." in slipped["message"]
    assert judged(client, f"{steps}\nMoves: uuldr")["verdict"] == "same"
    assert judged(client, f"{steps}\nMoves: uuldl")["verdict"] == "mistake"


def test_another_start_is_offered(client):
    page = settled(lambda: client.post("/check", data={"start": "123456708", "expansions": "\n".join(RIGHT)}))
    assert page.status_code == 400 and 'value="2,8,3/1,6,4/7,0,5"' in page.text


def test_a_board_that_would_hide_a_bug_says_so_and_offers_a_better_one(client):
    form = {"start": "123456078", "expansions": "123456078\n123456708\n123456780"}
    page = settled(lambda: client.post("/check", data=form)).text
    assert "g is missing from f" in page and "counts the blank" in page
    said = run_cli("check", "--start", form["start"], "--trace", "-", stdin=form["expansions"])
    assert said.exit_code == 0 and "g is missing from f" in said.stdout


def test_a_path_alone_is_no_sign_of_a_bug_or_of_any_convention(client):
    said = judged(client, "\n".join(reversed(RIGHT)))
    assert (said["verdict"], said["likely_bug"], said["matching"]) == ("unjudged", None, [])


def test_the_page_keeps_the_answer_back_while_it_is_hidden(client):
    form = {"start": EASY, "goal": "spiral", "moves": "lruuldr"}
    shown, hidden = (settled(lambda h=h: client.post("/check", data=form | {"hide": h})).text for h in "01")
    assert ">uuldr<" in shown and ">uuldr<" not in hidden and "shortest is" not in hidden


def test_moves_below_an_echo_of_the_puzzle_are_a_solution(client):
    said = judged(client, f"{RIGHT[0]} -> {RIGHT[-1]}\nSequence: [down down right up left]")
    assert said["solution_path"] and said["solution"]["length"] == 5


@pytest.mark.parametrize("flags", [["--algorithm=dls", "--depth=6"], ["--algorithm=iddfs"]])
def test_a_search_may_remember_each_board_with_its_depth(flags):
    def visit(board, depth, limit, seen):
        if (board, depth) not in seen:
            seen.add((board, depth))
            yield board
            for child in children(board) if depth < limit else []:
                yield from visit(child, depth + 1, limit, seen)

    limits = [6] if "--depth=6" in flags else range(6)
    boards = [board for limit in limits for board in visit(RIGHT[0], 0, limit, set())]
    text = "\n".join(boards[: boards.index(RIGHT[-1]) + 1])
    result = run_cli("check", "--start", EASY, "--goal=spiral", *flags, "--trace", "-", stdin=text)
    assert result.exit_code == 0, result.stdout


def test_a_path_of_one_move_is_read_from_its_boards_whatever_stands_around_them():
    text = "threshold 1\n123450786 f = 1\n123456780 f = 1\nSolution:\n123450786\n123456780"
    assert run_cli("check", "--start", "123450786", "--moves", "-", stdin=text).exit_code == 0
