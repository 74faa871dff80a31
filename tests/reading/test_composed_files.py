"""Files put together from layouts, separators, titles and ids in made-up words."""

import re
from random import Random
from string import ascii_lowercase, ascii_uppercase

import pytest

from tests.support import random_puzzle, run_of
from tilescope.checker.printed_work import check_expansions
from tilescope.errors import InputError
from tilescope.reading.puzzles import read_puzzles
from tilescope.searches.options.options import Options
from tilescope.work import finish

SEEDS = [pytest.param(range(150), id="quick"), pytest.param(range(150, 2000), marks=pytest.mark.exhaustive)]


def word(random):
    return "".join(
        random.choice("kmptvz") + random.choice("aeiou") for _ in range(random.randint(2, 4))
    ).title()


def spelling(random, in_one_line=False):
    """A function from rows of tiles to lines."""
    blank, joint = random.choice("0000x_"), random.choice([" ", " ", ",", "\t", ", ", " | "])
    forms = {
        "flat": lambda rows: [" ".join(cell for row in rows for cell in row)],
        "slashes": lambda rows: ["/".join(" ".join(row) for row in rows)],
        "grid": lambda rows: [joint.join(row) for row in rows],
        "lists": lambda rows: [f"[{', '.join(row)}]" for row in rows],
        "nested": lambda rows: ["[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"],
    }
    form = forms[random.choice(["flat", "slashes"] if in_one_line else list(forms))]
    return lambda rows: form([[str(tile or blank) for tile in row] for row in rows])


def rows_of(board):
    return [
        list(board.tiles[at : at + board.shape.cols]) for at in range(0, board.shape.cells, board.shape.cols)
    ]


def composed(random, spoil):
    """The text, its starts, and the lines of the board that is spoilt."""
    side = random.choice([3, 3, 4])
    starts = [random_puzzle(random, [(side, side)]).start for _ in range(random.randint(3, 8))]
    spoilt, is_table, is_titled = random.randrange(len(starts)), random.random() < 0.4, random.random() < 0.5
    spell, delimiter, title = spelling(random, is_table), random.choice(",;\t"), word(random)
    lines = (
        [delimiter.join(word(random) for _ in range(3))]
        if is_table
        else [word(random)] * random.randint(0, 1)
    )
    for number, start in enumerate(starts):
        rows = rows_of(start)
        if spoil and number == spoilt:
            row = random.choice(rows)
            at = next(at for at in range(side) if row[at] and row[at - 1])
            row[at : at + 1] = random.choice([[row[at - 1]], [side * side + 7]])
        own = spell(rows)
        if is_table:
            own = [delimiter.join([str(number + 21), own[0], word(random)])]
        lines += [f"{title} {number + 1}"] * (is_titled and not is_table)
        if number == spoilt:
            blamed = range(len(lines) + 1, len(lines) + len(own) + 1)
        lines += own + [""] * (len(own) > 1)
    return "\n".join(lines), starts, blamed


@pytest.mark.parametrize("seeds", SEEDS)
def test_every_clean_file_reads_right(seeds):
    for seed in seeds:
        text, starts, _ = composed(Random(seed), spoil=False)
        assert [puzzle.start for puzzle in read_puzzles(text).items] == starts, text


@pytest.mark.parametrize("seeds", SEEDS)
def test_a_spoilt_row_is_refused_by_its_line(seeds):
    for seed in seeds:
        text, _, blamed = composed(Random(seed), spoil=True)
        with pytest.raises(InputError) as refusal:
            read_puzzles(text)
        assert int(re.search(r"[Ll]ines? (\d+)", str(refusal.value))[1]) in blamed, (text, refusal.value)


def table(random, spoil=False):
    """The text of a table with names, its starts, their names, and the line of the row that is spoilt."""
    side, count = random.choice([3, 3, 4]), random.randint(3 if spoil else 1, 6)
    starts = [random_puzzle(random, [(side, side)]).start for _ in range(count)]
    numbered = [f"{word(random)} {number}" for number in range(1, count + 1)]
    names = random.choice([random.sample("ABCEOX", count), numbered, [word(random) for _ in starts]])
    layout = random.choice(["whole", "flat", "grid"])
    blank = random.choice("0x_~" if layout == "whole" else ["0", "x", "~", "", ""])
    width = {"whole": 1, "flat": side * side, "grid": side}[layout]
    headings = [[f"{word(random)}{at}" for at in range(width)]]
    if layout != "whole":
        headings += [[str(at + first) for at in range(width)] for first in (0, 1)]
    has_header = count == 1 or random.random() < 0.7
    rows = [["Name", *random.choice(headings)]] if has_header else []
    spoilt, blamed = random.choice([0, random.randrange(count)]) if spoil else None, None
    for number, (name, start) in enumerate(zip(names, starts, strict=True)):
        tiles = [str(tile or blank) for tile in start.tiles]
        if number == spoilt:
            blamed = len(rows) + 1
            repeated = ["2" if tile == "1" else tile for tile in tiles]
            tiles = random.choice([repeated, ["TODO"] + [""] * (len(tiles) - 1)])
        cells = [" ".join(tiles).strip()] if layout == "whole" else tiles
        rows += [["" if at else name, *cells[at : at + width]] for at in range(0, len(cells), width)]
    return "\n".join(map(random.choice(",;\t").join, rows)), starts, names, blamed


@pytest.mark.parametrize("seeds", SEEDS)
def test_every_row_of_a_table_is_read_with_its_name(seeds):
    for seed in seeds:
        text, starts, names, _ = table(Random(seed))
        read = read_puzzles(text)
        assert ([puzzle.start for puzzle in read.items], read.names, read.notes) == (starts, names, []), text


@pytest.mark.parametrize("seeds", SEEDS)
def test_a_spoilt_row_of_a_table_is_named(seeds):
    for seed in seeds:
        text, starts, _, blamed = table(Random(seed), spoil=True)
        try:
            read = read_puzzles(text)
        except InputError as refusal:
            assert re.match(rf"Line {blamed}\b", str(refusal)), (text, refusal)
        else:  # Words in the first line of all could be a header.
            assert [puzzle.start for puzzle in read.items] == starts[1:], text
            assert blamed == 1 and "TODO" in read.notes[0], text


@pytest.mark.parametrize("seeds", SEEDS)
def test_a_spoilt_board_under_a_count_is_refused_by_its_line(seeds):
    for seed in seeds:
        random = Random(seed)
        spell, count = spelling(random), random.randint(1, 6)
        lines, spoilt = [str(count)], random.randrange(count)
        for number in range(count):
            rows = rows_of(random_puzzle(random, [(3, 3)]).start)
            if number == spoilt:
                rows = [[2 if tile == 1 else tile for tile in row] for row in rows]
                blamed = len(lines) + 1
            lines += spell(rows)
        with pytest.raises(InputError, match=f"Line {blamed}: 2 appears twice"):
            pytest.fail(str((lines, read_puzzles("\n".join(lines)))))


@pytest.mark.parametrize("seeds", SEEDS)
def test_tiles_that_count_from_a_or_zero_are_renumbered_with_a_note(seeds):
    for seed in seeds:
        random = Random(seed)
        side, count = random.choice([3, 3, 4]), random.choice([1, 3])
        starts = [random_puzzle(random, [(side, side)]).start for _ in range(count)]
        symbols = random.choice([ascii_uppercase, ascii_lowercase, map(str, range(15))])
        marks = [random.choice("_~x"), *symbols]
        joint, row_end = random.choice(" ,\t"), random.choice("\n/")
        text = "\n\n".join(
            row_end.join(joint.join(marks[tile] for tile in row) for row in rows_of(start))
            for start in starts
        )
        read = read_puzzles(text)
        assert [puzzle.start for puzzle in read.items] == starts, text
        assert f"{marks[1].upper()} is read as 1" in read.notes[0], text


@pytest.mark.slow
@pytest.mark.parametrize("seeds", SEEDS)
def test_the_steps_are_found_among_prompts_children_and_a_path(seeds):
    for seed in seeds:
        random = Random(seed)
        puzzle = random_puzzle(random, [(3, 3)], 14)
        trace, spell = run_of(puzzle), spelling(random)
        frames = [trace.frame(step) for step in range(1, trace.steps + 1)]
        step, child, ending = (word(random) for _ in range(3))
        lines = [f"{word(random)} {word(random)}:", *spell(rows_of(puzzle.start))] * random.randint(0, 1)
        has_children, has_path = random.random() < 0.5, random.random() < 0.5
        for number, frame in enumerate(frames, 1):
            lines += [f"{step} {number}", *spell(rows_of(frame.node.board))]
            for made in frame.children if has_children else ():
                lines += [f"{child}:", *spell(rows_of(made.node.board))]
        lines.append(ending)
        for board in puzzle.start.walk(trace.summary.moves) if has_path else ():
            lines += [*spell(rows_of(board)), ""]
        if len(frames) > 2:
            report = finish(check_expansions(puzzle, "\n".join(lines), Options()))
            assert report.right and report.boards == [frame.node.board for frame in frames], "\n".join(lines)
