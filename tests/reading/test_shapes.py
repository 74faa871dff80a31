"""Course files, program output and spreadsheets: each is read rightly, or refused at its line."""

import json
import tracemalloc
from contextlib import suppress
from io import BytesIO
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from tests.support import cases
from tilescope.answers.judges import JUDGES
from tilescope.errors import InputError, TooLargeError
from tilescope.puzzle.board import Board, Shape
from tilescope.reading.files import decode
from tilescope.reading.moves import read_moves
from tilescope.reading.output.output import read_output
from tilescope.reading.puzzles import read_puzzle, read_puzzles

A, B, C, SPIRAL, LAST = "283164705", "413026758", "152408763", "123804765", "123456780"
GRID, GOAL_GRID = "2 8 3\n1 6 4\n7 0 5", "1 2 3\n8 0 4\n7 6 5"
START = Board.of(Shape(3, 3), map(int, A))
PUZZLE = read_puzzle(A, "spiral")[0]


def digits(board):
    return "".join(map(str, board.tiles))


def pairs(text, **more):
    return [(digits(start), digits(goal)) for start, goal in read_puzzles(text, **more).items]


def spaced(board, gap=" "):
    return gap.join(board)


def test_the_shared_samples():
    for case in cases("written"):
        if "solution" in case:
            assert read_moves(case["solution"], read_puzzle(case["start"], "spiral")[0]) == case["moves"], (
                case
            )
        elif "puzzles" in case:
            read = [
                {"start": str(start), "goal": str(goal)} for start, goal in read_puzzles(case["text"]).items
            ]
            assert read == case["puzzles"], case
        else:
            with pytest.raises(InputError, match=f"Line {case['refused_at_line']}"):
                read_puzzles(case["text"])


@pytest.mark.parametrize(
    "text",
    [
        "2 8 3\n1 6 4\n7 -1 5",
        "2-8-3-1-6-4-7-0-5",
        "2-8-3\n1-6-4\n7-x-5",
        "283-164-705",
        "2 - 8 - 3\n1 - 6 - 4\n7 - 0 - 5",
        "283 164 7b5",
        "2831647-5",
        "283\n164\n7.5",
        "The board is 283164705.",
        "283164705.0",
        "2.83164705E+08",
        "283.164.705",
        "2,8,3\n\n1,6,4\n7,0,5",
        "8\n" + GRID,
        "N = 3\n" + GRID,
        "3\n3\n" + GRID,
        "Size: 3 x 3\n" + GRID,
        "3 x 3\n" + GRID,
        "3\n2\n8\n3\n1\n6\n4\n7\n0\n5",
        f"Name: A. Student, 20231457\n2024-03-01 12:30\n{GRID}\nNodes: 181439\nTime: 0.0123456 s",
        f"Run 3 of 10\n{GRID}\nBlank at (2, 1)\nExpanded: 345",
        "2 8 3   g = 0\n1 6 4   h = 5\n7 0 5   f = 5",
        "2 8 3  blank at (2, 1)\n1 6 4  nodes: 345\n7 0 5",
        "2 8 3 - the first row\n1 6 4\n7 0 5",
        "Start: 2 8 3\n       1 6 4\n       7 0 5",
        "row 1: 2 8 3\nrow 2: 1 6 4\nrow 3: 7 0 5",
        "Enter row 1: 2 8 3\nEnter row 2: 1 6 4\nEnter row 3: 7 0 5",
        "1. 2 8 3\n   1 6 4\n   7 0 5",
        "board:\n  - [2, 8, 3]\n  - [1, 6, 4]\n  - [7, 0, 5]",
        "> 2 8 3\n> 1 6 4\n> 7 0 5",
        "```\n2 8 3\n1 6 4\n7 0 5\n```",
        "*********\n* 2 8 3 *\n* 1 6 4 *\n* 7 0 5 *\n*********",
        "   0  1  2\n0  2  8  3\n1  1  6  4\n2  7  0  5",
        ",0,1,2\n0,2,8,3\n1,1,6,4\n2,7,0,5",
        "     [,1] [,2] [,3]\n[1,]    2    8    3\n[2,]    1    6    4\n[3,]    7    0    5",
        "c1,c2,c3\n2,8,3\n1,6,4\n7,,5",
        "Start,2,8,3,easy\n,1,6,4,\n,7,,5,",
        ",,,,\n,2,8,3,\n,1,6,4,\n,7,,5,",
        "sep=;\n2;8;3\n1;6;4\n7;0;5",
        "((2 8 3) (1 6 4) (7 nil 5))",
        "(setq start '(2 8 3 1 6 4 7 b 5))",
        "start(2/8/3/1/6/4/7/0/5).",
        "let board: [u8; 9] = [2, 8, 3, 1, 6, 4, 7, 0, 5];",
        "int[][] tiles = new int[3][3] {\n  {2, 8, 3},\n  {1, 6, 4},\n  {7, 0, 5}\n};",
        "vec![vec![2, 8, 3], vec![1, 6, 4], vec![7, 0, 5]]",
        str([f"np.int64({tile})" for tile in A]).replace("'", ""),
        "'2 8 3\\n1 6 4\\n7 0 5'",
        "['283', '164', '7_5']",
        "<tr><td>2</td><td>8</td><td>3</td></tr>\n<tr><td>1</td><td>6</td><td>4</td></tr>\n7 0 5",
        "\\begin{bmatrix}\n2 & 8 & 3 \\\\ \\hline\n1 & 6 & 4 \\\\\n7 &  & 5\n\\end{bmatrix}",
        "python driver.py bfs 2,8,3,1,6,4,7,0,5",
        "# 1 2 3 4 5 6 7 8 0\n2 8 3 1 6 4 7 0 5",
        "id,tiles,optimal\n7,2 8 3 1 6 4 7 0 5,5",
        "初始状态：\n2 8 3\n1 6 4\n7 空 5",
        json.dumps([[2, 8, 3], [1, 6, 4], [7, 0, 5]], indent=1),
    ],
)
def test_one_start(text):
    assert pairs(text) == [(A, LAST)]


@pytest.mark.parametrize(
    "text",
    [
        f"goalState = [{spaced(SPIRAL, ',')}]\ninitialState = [{spaced(A, ',')}]",
        f"GOAL_BOARD = '{SPIRAL}'\nSTART_BOARD = '{A}'",
        f"goal([{spaced(SPIRAL, ',')}]).\nstart([{spaced(A, ',')}]).",
        f"Enter the goal state, row by row:\n{GOAL_GRID}\nNow enter the initial state:\n{GRID}",
        f"{SPIRAL}  # goal\n{A}  # start",
        f"{SPIRAL},goal\n{A},start",
        f"goal,{SPIRAL}\nstart,{A}",
        f"goal,start\n{SPIRAL},{A}",
        f"goal,puzzle\n{SPIRAL},{A}",
        f"start,goal\n{A},spiral",
        f"{A} spiral",
        f"G = {SPIRAL}\nS = {A}",
        "http://localhost:8000/search?start=2,8,3/1,6,4/7,0,5&goal=1,2,3/8,0,4/7,6,5&step=1",
        f'start,goal\n"283,164,705",{SPIRAL}',
        f"from ({spaced(A)}) --> to ({spaced(SPIRAL)})",
        f"{GRID}\n  |\n  v\n{GOAL_GRID}",
        f"3\n{GRID}\n3\n{GOAL_GRID}",
        f"目标状态\n{GOAL_GRID}\n初始状态\n{GRID}",
        "Goal       Start\n1 2 3      2 8 3\n8   4      1 6 4\n7 6 5      7   5",
        "A,B,C,D,E,F,G\n2,8,3,,1,2,3\n1,6,4,,8,,4\n7,,5,,7,6,5",
        "Start,,,,Goal,,\n2,8,3,,1,2,3\n1,6,4,,8,0,4\n7,0,5,,7,6,5",
        "|2|8|3|    |1|2|3|\n|1|6|4| => |8| |4|\n|7| |5|    |7|6|5|",
        "283 123\n164 804\n705 765",
        "2 8 3        1 2 3\n1 6 4   to   8 0 4\n7 0 5        7 6 5",
        '"2,8,3/1,6,4/7,0,5","1,2,3/8,0,4/7,6,5"',
        f"{spaced(A)} {spaced(SPIRAL)}",
    ],
)
def test_one_pair(text):
    assert pairs(text) == [(A, SPIRAL)]


TABLE = [(A, SPIRAL), (B, LAST), (C, LAST)]


@pytest.mark.parametrize("gap", [",", ";", "\t", " | "])
@pytest.mark.parametrize("cell", [str, spaced, lambda board: f'"{spaced(board, ",")}"'])
@pytest.mark.parametrize(
    "columns",
    ["start goal", "goal start", "id start goal", "id start moves goal note", "name initial target moves"],
)
def test_a_table_is_one_puzzle_a_row(gap, cell, columns):
    lines = [gap.join(columns.split())]
    for number, (start, goal) in enumerate(TABLE, 1):
        fields = {
            "start": cell(start),
            "goal": cell(goal),
            "id": number,
            "moves": 4 + number,
            "note": "week 2",
        }
        fields |= {"initial": fields["start"], "target": fields["goal"], "name": f"case {number}"}
        lines.append(gap.join(str(fields[column]) for column in columns.split()))
    assert pairs("\n".join(lines)) == TABLE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{A} {SPIRAL}\n{B} {LAST}\n{C} {LAST}", TABLE),
        (json.dumps([{"goal": goal, "start": start} for start, goal in TABLE]), TABLE),
        (f"start,goal\n{A},spiral\n{B},blank-last\n{C},{LAST}", TABLE),
        (f"goal: {SPIRAL}\n{A}\n{B}\n{C}", [(A, SPIRAL), (B, SPIRAL), (C, SPIRAL)]),
        (f"start: {A}\nstart: {B}", [(A, LAST), (B, LAST)]),
        (f"1\n{A}\n2\n{B}\n3\n{C}", [(A, LAST), (B, LAST), (C, LAST)]),
        (f"Easy\n{A} 5\n{B} 12\nHard\n{C} 181439", [(A, LAST), (B, LAST), (C, LAST)]),
        # The ids repeat the last tiles, so each line alone could be read in two ways.
        (f"5 {spaced(A)}\n6 {spaced(B)}\n3 {spaced(C)}", [(A, LAST), (B, LAST), (C, LAST)]),
        (f"{spaced(A)} 2\n{spaced(B)} 6\n{spaced(C)} 1", [(A, LAST), (B, LAST), (C, LAST)]),
        (f"8 {spaced(A)}\n9 {spaced(B)}\n10 {spaced(C)}", [(A, LAST), (B, LAST), (C, LAST)]),
    ],
)
def test_batches(text, expected):
    assert pairs(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{A}\n{B}\n#REF!\n{C}", "Line 3: “#REF!”"),
        (f"#N/A\n{A}\n{B}\n{C}", "Line 1: “#N/A”"),
        (f"{A}\n{B}\n{C}\n#DIV/0!,,", "Line 4"),
        (f"123456770\n{A}\n{B}", "Line 1: 7 appears twice"),
        (f"{A}\n{B}\nnan\n{C}", "Line 3"),
        (f"{A}\n{B}\n4127530ab\n{C}", "Line 3"),
        (f"{A}\n{B}\n2.83E+08\n{C}", "Line 3"),
        (f"{A}\n{B}\n12345678\n{C}", "Line 3 has 8 tiles, and no blank. A spreadsheet drops"),
        (f"{A}\n{B}\n4127\n{C}", "Line 3"),
        (f"a: {A}\nb: {B}\nc: 123456770\nd: {C}", "Line 3: 7 appears twice"),
        ("1,2,3,0,#REF!,6,7,8,5", "Line 1: “#REF!”"),
        ("1,2,3\n4,5,0\n#REF!,#REF!,#REF!", "Line 3: “#REF!”"),
        ("1,2,3/4,5,0/7,7,6", "7 appears twice"),
        ("[[1,2,3],[4,5,0],[7,7,6]]", "7 appears twice"),
        ("1 2 3 0 4 5 6 7 7", "7 appears twice"),
        ("1 2 3 4 5 6 7 8 0 5", "10 tiles"),
        ("1 2 3 4 5 6 7 8 0 9 10 11 12 13 14 14", "14 appears twice"),
        ("1 2 3 9\n4 5 6\n7 8 0", "Line 1 has 4 cells"),
        ("1 2 3 9\n4 5 6 10\n7 8 0 10", "10 appears twice"),
        (f"{GRID}\n1 2 3\n4 5 0\n7 7 6\n{GRID}", "Line 4: 7 appears twice"),
        (f"{GRID}\n\n1 2 3\n8 0 4\n7 6 6", "Line 5: 6 appears twice"),
        ("2 8 3   1 2 3\n1 6 4   8 0 4\n7 0 5   7 6 6", "6 appears twice"),
        (f"start,goal\n{A},{SPIRAL}\n{B},\n{C},{LAST}", "Line 3: this row of the table holds one board"),
        (f"start,goal\n{A},{SPIRAL}\n{B},#N/A\n{C},{LAST}", "Line 3"),
        (f"start,goal\n{A},{SPIRAL}\n{B},123456788\n{C},{LAST}", "Line 3: 8 appears twice"),
        (f"id,start,goal\n1,{A},{SPIRAL}\n2,to do,to do\n3,{C},{LAST}", "Line 3"),
        (
            f"start,goal\n{spaced(A)},{spaced(SPIRAL)}\n{spaced(B)},1 2 3 4 5 6 7 7 0",
            "Line 3: 7 appears twice",
        ),
        ("1 2 3 4\n5 6 7 8\n9 A B C\nD E F 0", "Line 3"),
        ("[[1, 5, 3, 1],\n [0, 4, 2]]", "Line"),
        ("[[1, 2], [3, _], [_, 4]]", "appears twice"),
        ("778   cost: 1\n051\n243", "7 appears twice"),
        (f"{GRID}\n\n1 2 3\n8 0 4", "Line 5: this board has 2 rows"),
        (f"p1 = {A}\np2 = 741056\np3 = {B}", "Line 2"),
        (f"name,start,goal\nAnn,{A},{SPIRAL}\nBob,,\nCy,{B},{LAST}", "Line 3"),
        (f"id,start,goal\n1,#N/A,{SPIRAL}\n2,#N/A,{LAST}", "Line 2"),
        ("2,8,3,,1,2,3\n1,6,4,,8,0,4\n7,0,5,,7,6,6", "6 appears twice; 5 is missing"),
        # The id would complete the broken board.
        (f"2 {spaced(A)}\n3 1 2 4 5 6 7 8 0 0\n4 {spaced(B)}\n5 {spaced(C)}", "Line 2"),
    ],
)
def test_nothing_is_dropped_silently(text, cause):
    with pytest.raises(InputError) as refusal:
        read_puzzles(text)
    assert cause in str(refusal.value)


STYLES = {
    "grid": lambda rows: "\n".join(" ".join(row) for row in rows),
    "csv": lambda rows: "\n".join(",".join(row) for row in rows),
    "line": lambda rows: " ".join(cell for row in rows for cell in row),
    "slashes": lambda rows: "/".join(",".join(row) for row in rows),
    "lists": lambda rows: str(rows).replace("'", ""),
    "labelled": lambda rows: "Board: " + " ".join(cell for row in rows for cell in row),
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("side", [3, 4])
def test_one_wrong_cell_in_a_batch_is_always_refused(style, side):
    random = Random(side)
    for _ in range(200):
        boards = [
            list(map(str, random.sample(range(side**2), side**2))) for _ in range(random.choice([1, 3]))
        ]
        broken, cell = random.choice(boards), random.randrange(side**2)
        wrong = [*{*broken} - {broken[cell]}, "#REF!", "77", "q"]
        broken[cell] = random.choice(sorted(wrong))
        rows = [[board[at : at + side] for at in range(0, side**2, side)] for board in boards]
        text = random.choice(["\n", "\n\n"]).join(map(STYLES[style], rows))
        with pytest.raises(InputError):
            pytest.fail(f"{text} is read as {pairs(text)}")


def test_mangled_text_gives_boards_or_a_message():
    random = Random(1)
    pieces = [
        *'0123456789 \n\t,;/|[]x_-#.:="',
        "\n\n",
        "10",
        "->",
        "goal",
        "spiral",
        "3x3",
        "²",
        "٣",
        "up",
        "e+0",
    ]
    seeds = [
        GRID,
        f"start,goal\n{A},{SPIRAL}",
        "2 8 3  1 2 3\n1 6 4  8 0 4\n7   5  7 6 5",
        "[[1,2],[3,0]]",
        "6 down",
    ]
    for _ in range(1500):
        text = list(random.choice(["\n", " ", ","]).join(random.choices(seeds, k=random.randrange(3))))
        for _ in range(random.randrange(7)):
            at = random.randrange(len(text) + 1)
            text[at : at + random.randrange(3)] = random.choices(pieces, k=random.randrange(3))
        text = "".join(text)
        with suppress(InputError):
            for start, goal in read_puzzles(
                text, shape=random.choice([None, Shape(3, 3), Shape(2, 3)])
            ).items:
                assert sorted(start.tiles) == sorted(goal.tiles) == list(range(start.shape.cells)), text
        with suppress(InputError):
            assert set(read_moves(text, PUZZLE) or "") <= set("udlr?"), text


def test_what_is_passed_over_is_said():
    assert read_puzzles(f"Start:\n{GRID}\nGoal:\n{GOAL_GRID}").notes == []
    assert read_puzzles(f"Run 3\n{A} easy\n{B}\nTODO\n{C}").notes == [
        "Passed over “Run 3” on line 1, “easy” on line 2 and “TODO” on line 4."
    ]
    assert read_puzzles(f"{GRID}\n\n1 2 3\n4 5 0\n\n{GRID}").notes == [
        "The boards differ in size: 3×3 on line 1 and 2×3 on line 5."
    ]


def test_the_other_columns_of_a_table_get_no_note():
    notes = read_puzzles(f"Week 3\nid,start,goal\n1,{A},{SPIRAL}\n2,{B},{LAST}").notes
    assert notes == [
        "Passed over “Week 3” on line 1.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Name,a,b,c,d,e,f,g,h,i\nB,0,1,2,3,4,5,6,7,\nE,0,1,2,3,4,,6,7,5",
        "name,board\nB,ABCDEFGH_\nE,ABCDE_GHF",
        'name,board\nB,"1 2 3\n4 5 6\n7 8 0"\nE,"1 2 3\r\n4 5 0\r\n7 8 6"',
    ],
    ids=["tiles from 0", "letters with no spaces", "rows inside one cell"],
)
def test_a_table_keeps_its_names_however_its_boards_are_written(text):
    puzzles, _, names = read_puzzles(text, "")
    assert [str(puzzle.start) for puzzle in puzzles] == ["1,2,3/4,5,6/7,8,0", "1,2,3/4,5,0/7,8,6"]
    assert list(names) == ["B", "E"]


def test_two_whole_readings_are_both_named():
    assert (
        "read as 2,8,3/1,6,4/7,0,5, but could be 5,2,8/3,1,6/4,7,0"
        in read_puzzles(f"Case 5 {spaced(A)}").notes[0]
    )


def test_a_slash_among_tiles_of_two_digits_does_not_split_them():
    (puzzle,) = read_puzzles("1 2 3 4   20\n5 6 7 8\n9 10 12 0\n13 14/11 15").items
    assert str(puzzle.start) == "1,2,3,4/5,6,7,8/9,10,12,0/13,14,11,15"


def test_a_chosen_size_settles_tiles_with_no_rows():
    fifteen = " ".join(map(str, range(15)))
    assert read_puzzles(fifteen, shape=Shape(3, 5)).items[0].shape == (3, 5)
    assert read_puzzles(GRID, shape=Shape(3, 5)).items[0].shape == (3, 3)


def test_a_judge_takes_tokens_wherever_the_lines_end():
    puzzles = JUDGES["poj1077"].read("2 8 3 1 6 4 7 x 5 4 1 3 x\n2 6 7 5 8")
    assert [digits(puzzle.start) for puzzle in puzzles] == [A, B]
    with pytest.raises(InputError, match="Line 2"):
        JUDGES["poj1077"].read("2 8 3 1 6 4 7 x 5\n4 1 3 x 2 6 7 5")


def workbook(*rows):
    book, file = Workbook(), BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def test_workbooks():
    assert pairs(decode(workbook(["Week 3"], [], [None, 2, 8, 3], [None, 1, 6, 4], [None, 7, None, 5]))) == [
        (A, LAST)
    ]
    table = workbook(["start", "goal"], [int(A), 12345678], [GRID, SPIRAL])
    assert pairs(decode(table)) == [(A, "012345678"), (A, SPIRAL)]
    with pytest.raises(InputError, match="Line 3: “#REF!”"):
        read_puzzles(decode(workbook([A], [], ["#REF!"], [B])))


@pytest.mark.parametrize("name", ["word/document.xml", "[Content_Types].xml"])
def test_a_member_that_understates_its_size_is_not_unpacked(name):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, bytes(50_000_000))
        archive.getinfo(name).file_size = 100
    decode(workbook([A]))  # What is imported on first use is not to be counted.
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="damaged"):
            decode(file.getvalue())
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("text", ["", "é", f"Name;Board\r\nZoë Müller;{A}\r\nŠárka O’Neil – 5 €;{B}"])
def test_text_keeps_its_accents(text, encoding, caplog):
    assert decode(f"{text}\n".encode(encoding)) == f"{text}\n"
    assert decode(text.encode()) == text and not caplog.records


def test_other_files_are_refused_by_name():
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", bytes(10_000_001))
    with pytest.raises(TooLargeError, match="unpacked workbook"):
        decode(file.getvalue())
    for data, name in [(workbook([A])[:900], ".xlsx"), (b"\xd0\xcf\x11\xe0", ".xls "), (b"%PDF-1", "PDF")]:
        with pytest.raises(InputError, match=name):
            decode(data)


PATH = [A, "283104765", "203184765", "023184765", "123084765", SPIRAL]


@pytest.mark.parametrize(
    "text",
    [
        "Up → Up → Left → Down → Right",
        "↑ ↑ ← ↓ →",
        "north north west south east",
        "UpUpLeftDownRight",
        "5 uuldr",
        "Solved in 5 moves\nPath: u, u, l, d, r\nTime: 0.01 s",
        "path_to_goal: ['Up', 'Up', 'Left', 'Down', 'Right']\ncost_of_path: 5\nnodes_expanded: 34",
        "Moves (5):\n1. Up\n2. Up\n3. Left\n4. Down\n5. Right\nmoves=5",
        "1 up\n2 up\n3 left\n4 down\n5 right",
        "Step 1: move the blank up (g=1)\nStep 2: up\nStep 3: left\nStep 4: down\nStep 5: right",
        "6 8 2 1 8",
        "68218",
        "6 → 8 → 2 → 1 → 8",
        "The solution is uuldr (5 moves)",
        "\n".join(f"Swap 0 with {tile}" for tile in "68218"),
        "5\n6\n8\n2\n1\n8",
        "Tiles moved: [6, 8, 2, 1, 8]\nNodes: 34",
        "Move 6 Down\nMove 8 Down\nMove 2 Right\nMove 1 Up\nMove 8 Left",
        "slide 6 down, slide 8 down, slide 2 right, slide 1 up, slide 8 left",
        "6D 8D 2R 1U 8L",
        "U2LDR",
        "2U L D R",
        "2u1l1d1r",
        "up x2, left, down, right",
        "上上左下右",
        "向上 → 向上 → 向左 → 向下 → 向右",
        f"Start:\n{GRID}\nGoal:\n{GOAL_GRID}\nSolution: uuldr",
        f"{A}\n{SPIRAL}\n6 8 2 1 8",
        "\n".join([A, SPIRAL, *PATH]),
        "\n".join([f"Start: {A}", f"Goal: {SPIRAL}", *PATH[1:]]),
        "\n".join([f"Your puzzle: {A}", *PATH, f"Goal reached: {SPIRAL}"]),
        " -> ".join(PATH),
        "\n".join(f"Move {move}\n{board}" for move, board in zip(["none", *"uuldr"], PATH, strict=True)),
    ],
)
def test_solutions(text):
    assert read_moves(text, PUZZLE) == "uuldr"


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("6 8 5", "uu?"),
        ("6 down, 8 left", "u?"),
        (f"{A}\n{SPIRAL}", "?"),
        ("", ""),
        ("No solution.", None),
        ("-1", None),
    ],
)
def test_wrong_solutions_stay_wrong(text, moves):
    assert read_moves(text, PUZZLE) == moves


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("uuldx", "“uuldx” is not a move"),
        ("up\nup\nlfet\ndown", "Line 3, after move 2: “lfet”"),
        ("up, sideways, down", "after move 1: “sideways”"),
        ("u999999999", "checked solution limit"),
        ("\n".join([*PATH[:3], "023184766", *PATH[4:]]), "Line 4: 6 appears twice"),
    ],
)
def test_what_is_no_solution(text, cause):
    with pytest.raises(InputError) as refusal:
        read_moves(text, PUZZLE)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("broken", ["2 8 3\n1 6 6\n7 0 5", "2 8 3\n7 0 5", "Step 2: [2,8,3,1,6,6,7,0,5]"])
def test_a_broken_board_in_printed_text_is_refused(broken):
    with pytest.raises(InputError, match="Line 5"):
        read_output(f"{GRID}\n\n{broken}\n\n{GRID}", PUZZLE)
