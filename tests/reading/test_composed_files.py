"""Files put together from layouts, separators, titles and ids in made-up words."""

import re
from random import Random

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
