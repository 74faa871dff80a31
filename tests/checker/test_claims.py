"""Each part of a printed answer is checked, and a part that is not is named."""

import pytest

from tests.checker.test_printed_output import RIGHT, children, h, judged
from tests.support import POJ, get_json, puzzle_of, trace_of

STEPS = "\n".join(f"Expanding {board}" for board in RIGHT)


def rows(board, blank="0"):
    return [" ".join(board[at : at + 3]).replace("0", blank) for at in (0, 3, 6)]


def grid(board):
    return "\n".join(rows(board))


def side_by_side(boards, gap):
    return "\n".join(gap.join(line) for line in zip(*(rows(board, " ") for board in boards), strict=True))


ANSWERS = {
    "letters": ("uuldr", "uuldl"),
    "arrows": ("↑ ↑ ← ↓ →", "↑ ↑ ← ↓ ←"),
    "arrows after a heading": ("Path: ↑↑←↓→", "Path: ↑↑←→↓"),
    "words with arrows between": ("up -> up -> left -> down -> right", "up -> up -> left -> down"),
    "a remark after": ("Moves: U U L D R (optimal, I hope)", "Moves: U U L R D (optimal, I hope)"),
    "a remark below": ("Moves: U U L D R\nThanks for playing!", "Moves: U U L D\nThanks for playing!"),
    "a length after": ("uuldr 5", "uuldl 5"),
    "a length in words": ("Solved in 5 moves", "Solved in 6 moves"),
    "a depth": ("depth: 5\nnodes: 6", "depth: 6\nnodes: 5"),
    "a length beside right moves": ("uuldr\nLength: 5", "uuldr\nLength: 6"),
    "boards": ["Solution:\n" + "\n\n".join(map(grid, path)) for path in (RIGHT, RIGHT[:-1])],
    "boards with a gap": ["Solution:\n" + "\n".join(path) for path in (RIGHT, RIGHT[:2] + RIGHT[3:])],
    "boards side by side": [f"Solution:\n{side_by_side(path, '  |  ')}" for path in (RIGHT, RIGHT[:-2])],
    "g on the path": [
        "Solution:\n" + "\n".join(f"{board} g={g * stride}" for g, board in enumerate(RIGHT))
        for stride in (1, 2)
    ],
    "h on the path": [
        "Solution:\n" + "\n".join(f"{board} h={h(board) + (board == odd)}" for board in RIGHT)
        for odd in ("", RIGHT[2])
    ],
}


@pytest.mark.parametrize("words", ["This puzzle cannot be solved", "Unable to find a solution", "-1"])
def test_giving_up_on_a_solvable_board_is_a_wrong_answer(client, words):
    assert judged(client, f"{RIGHT[0]}\n{RIGHT[1]}\n{words}")["parts"]["answer"] == "wrong"


@pytest.mark.parametrize("form", ANSWERS)
def test_an_answer_is_checked_in_any_form(client, form):
    right, wrong = (judged(client, f"{STEPS}\n{answer}") for answer in ANSWERS[form])
    assert (right["verdict"], right["parts"]["answer"]) == ("same", "right"), right
    assert (wrong["verdict"], wrong["parts"]["answer"]) == ("mistake", "wrong"), wrong
    assert wrong["parts"]["steps"] == "right"


def test_the_parts_that_are_not_there_are_named(client):
    trace = trace_of("162480735")
    said = judged(
        client,
        "\n".join(str(step.node.board) for step in map(trace.frame, range(1, trace.steps + 1))),
        "162480735",
        "",
    )
    assert said["parts"] == {
        "steps": "right",
        "figures": "unchecked",
        "answer": "unchecked",
        "ending": "right",
    }
    assert "Not checked: its g, h, f and answer." in said["message"]


@pytest.mark.parametrize("gap", ["    ", "  |  ", " -> ", "\t"])
def test_a_path_may_be_drawn_side_by_side_with_a_gap_for_the_blank(client, gap):
    said = judged(client, side_by_side(RIGHT, gap))
    assert said["parts"]["answer"] == "right", said


@pytest.mark.parametrize("name", "gh")
def test_a_wrong_figure_on_a_child_is_a_mistake_of_its_step(client, name):
    def printed(odd):
        lines = []
        for g, board in enumerate(RIGHT[:-1]):
            lines.append(f"Expanding {board}")
            for child in children(board):
                value = (g + 1 if name == "g" else h(child)) + (child == odd)
                lines.append(f"  child {child} {name}={value}")
        return "\n".join([*lines, f"Expanding {RIGHT[-1]}"])

    assert judged(client, printed(""))["verdict"] == "same"
    assert judged(client, printed("230184765"))["first_mistake"] == 3


@pytest.mark.parametrize("ending", ["", "\nuuldr"])
def test_a_step_that_is_skipped_before_the_goal_is_a_mistake(client, ending):
    said = judged(client, STEPS.replace(f"Expanding {RIGHT[-2]}\n", "") + ending)
    assert said["first_mistake"] == 5, said


@pytest.mark.parametrize("steps", range(1, 7))
@pytest.mark.parametrize("wrong_by", [0, 1, -1])
@pytest.mark.parametrize("form", ["{board}\nh = {h}", "{board}\nh = {h}\n", "h = {h}\n{board}\n"])
def test_an_h_belongs_to_its_own_board_even_where_it_fits_the_next(client, form, wrong_by, steps):
    text = "\n".join(form.format(board=grid(board), h=h(board) + wrong_by) for board in RIGHT[:steps])
    said = judged(client, text)
    assert said["first_mistake"] == (1 if wrong_by else None), said
    assert not wrong_by or f"h = {5 + wrong_by}, but this board has h = 5" in said["message"]


def test_a_wrong_h_is_worked_out_tile_by_tile(client):
    said = judged(client, "\n".join(f"{board} h={h(board) + 1}" for board in RIGHT))
    assert "1 for tile 2 + 2 for tile 8 + 1 for tile 1 + 1 for tile 6 = 5" in said["message"]


def test_a_nul_in_the_output_is_passed_over(client):
    assert judged(client, STEPS.replace("\n", " move: \0\n", 1))["verdict"] == "same"


@pytest.mark.parametrize(("count", "said"), [(5, "of a bug: ties allow 5 to 5"), (9, "It counts 9 expanded")])
def test_a_count_of_expansions_earns_a_remark_and_is_no_mistake(client, count, said):
    result = judged(client, f"{STEPS}\nNodes expanded: {count}")
    assert result["verdict"] == "same" and said in result["message"]


@pytest.mark.parametrize("start", ["123456780", "123405786", "162480735", POJ])
def test_the_range_of_expansions_is_that_of_a_plain_count_of_boards(client, start):
    def manhattan(board):
        cells = ((cell, tile - 1) for cell, tile in enumerate(board.tiles) if tile)
        return sum(abs(cell // 3 - home // 3) + abs(cell % 3 - home % 3) for cell, home in cells)

    first, goal = puzzle_of(start)
    level, depths = {first}, {first: 0}
    while goal not in depths:
        depth = depths[next(iter(level))] + 1
        level = {board.slide(move) for board in level for move in board.exits} - depths.keys()
        depths |= dict.fromkeys(level, depth)
    f = [depth + manhattan(board) for board, depth in depths.items() if board != goal]
    least, most = sum(one < depths[goal] for one in f), sum(one <= depths[goal] for one in f)
    for ties in ("low-h", "low-g", "fifo", "lifo"):
        said = get_json(client, "/api/solve", start=start, algorithm="astar", ties=ties)
        assert said["expanded_range"] == [least, most] and least <= said["expanded"] <= most
    least = max(least, depths[goal])
    words = f"ties allow {least}–{most}" if least < most else "with any ties"
    assert words in client.get(f"/search?start={start}").text


@pytest.mark.parametrize("method", [{"algorithm": "bfs"}, {"weight": 2}, {"heuristic": "inconsistent"}])
def test_only_astar_with_a_consistent_h_has_a_range(client, method):
    assert "expanded_range" not in get_json(client, "/api/solve", start=POJ, **method)
