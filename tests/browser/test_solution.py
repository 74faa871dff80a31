"""The solution page, as somebody with a large board uses it."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from tests.support import KORF_1, POJ, follows_to_goal, trace_of
from tilescope.puzzle.board import OPPOSITE, Puzzle, Shape
from tilescope.puzzle.goals import named_goal
from tilescope.puzzle.shuffle import random_board

PATIENCE = 120_000


@pytest.mark.slow
def test_a_large_board_plays_while_its_range_tightens(page):
    goal = named_goal("blank-last", Shape(10, 10))
    puzzle = Puzzle(random_board(goal, Random(11)), goal)
    page.goto(f"/solution?start={puzzle.start}")
    expect(page.locator("#verdict")).to_contain_text("between", timeout=PATIENCE)
    playing = page.locator("slide-board").get_attribute("data-moves")

    # A shorter path waits to be asked for, as the board may be in use.
    page.get_by_role("button", name="Take a shorter way").wait_for(timeout=PATIENCE)
    page.get_by_role("button", name="Stop").click()
    assert page.locator("slide-board").get_attribute("data-moves") == playing
    page.get_by_role("button", name="Take a shorter way").click()
    page.get_by_label("On to the last board").click()
    shorter = page.locator("slide-board").get_attribute("data-moves")
    assert len(shorter) < len(playing) and follows_to_goal(puzzle, shorter)
    expect(page.locator(".sliding .home")).to_have_count(99)

    page.wait_for_timeout(1000)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.wait_for_timeout(700)
    assert asked == []
    with page.expect_request(lambda request: "/solution?" in request.url):
        page.get_by_role("button", name="Go on").click()


def test_a_board_within_reach_ends_as_optimal(page):
    page.goto(f"/solution?start={KORF_1}&goal=blank-first")
    expect(page.locator("#verdict")).to_have_text("57 moves, optimal", timeout=PATIENCE)
    expect(page.get_by_role("button", name="Stop")).to_be_hidden()
    if page.locator("#take-shorter").is_visible():  # A longer path came first.
        page.locator("#take-shorter").click()
    assert len(page.locator("slide-board").get_attribute("data-moves")) == 57
    page.keyboard.press("PageDown")
    page.keyboard.press("ArrowRight")
    assert page.locator("slide-board").evaluate("board => board.made") == 2


def tiles_on_show(page):
    return page.locator("slide-board").evaluate("board => board.tiles")


def test_a_path_that_nobody_has_touched_stays_when_a_shorter_one_comes(page):
    longer = "lr" + trace_of(POJ).summary.moves
    page.goto(f"/solution?start={POJ}&moves={longer}")
    expect(page.locator("#verdict")).to_have_text("19 moves, optimal")
    page.evaluate("""() => htmx.ajax("GET", location.href, "#progress")""")  # As a poll does.
    expect(page.locator("#latest")).to_be_attached()
    expect(page.locator("#take-shorter")).to_have_text("Take a shorter way: 19 to go, not 21")
    expect(page.locator("#moves")).to_have_text(longer)


@pytest.mark.parametrize(("made", "left"), [(2, 17), (3, 18)], ids=["on the best path", "just off it"])
def test_a_shorter_way_goes_on_from_the_board_on_show(page, made, left):
    puzzle = trace_of(POJ).puzzle
    page.goto(f"/solution?start={POJ}")
    expect(page.locator("#verdict")).to_have_text("19 moves, optimal")
    best = page.locator("#moves").inner_text()
    aside = next(move for move in puzzle.start.after(best[:2]).exits if move != best[2])
    longer = best[:2] + (aside + OPPOSITE[aside]) * 3 + best[2:]
    page.goto(f"/solution?start={POJ}&moves={longer}&move={made}")
    before = tiles_on_show(page)
    page.get_by_role("button", name=f"Take a shorter way: {left} to go").click()
    expect(page.locator(".slide-status")).to_contain_text(f"Move {made + 1} of {made + left}:")
    assert tiles_on_show(page) == before
    assert follows_to_goal(puzzle, page.locator("#moves").inner_text())
    expect(page).to_have_url(re.compile(f"moves=[udlr]{{{made + left}}}(&|$)"))


def test_far_from_the_best_path_a_shorter_way_is_sought_from_the_board_on_show(page):
    moves = trace_of(POJ).summary.moves + "uldr" * 6  # Three laps of a square put its tiles back.
    page.goto(f"/solution?start={POJ}&moves={moves}&move={len(moves) - 11}")
    before = tiles_on_show(page)
    page.get_by_role("link", name="Look for a shorter way from here").click()
    expect(page.locator(".slide-status")).to_contain_text("Move 1 of 11:")
    assert tiles_on_show(page) == before
    page.get_by_role("button", name="Take a shorter way: 1 to go, not 11").click()
    expect(page.locator("#moves")).to_have_text("d")
