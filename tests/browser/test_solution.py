"""The solution page, as somebody with a large board uses it."""

from random import Random

import pytest
from playwright.sync_api import expect

from tests.support import KORF_1, follows_to_goal
from tilescope.puzzle.board import Puzzle, Shape
from tilescope.puzzle.goals import named_goal
from tilescope.puzzle.shuffle import random_board

PATIENCE = 120_000


@pytest.mark.slow
def test_a_large_board_plays_while_its_range_tightens(page):
    goal = named_goal("blank-last", Shape(10, 10))
    puzzle = Puzzle(random_board(goal, Random(11)), goal)
    page.goto(f"/solution?start={puzzle.start}")
    expect(page.locator("#verdict")).to_contain_text("between", timeout=PATIENCE)
    page.get_by_label("Next move").click()
    playing = page.locator("slide-board").get_attribute("data-moves")

    # A shorter path waits to be asked for, as the board is in use.
    page.get_by_role("button", name="Play the shorter path").wait_for(timeout=PATIENCE)
    page.get_by_role("button", name="Stop").click()
    assert page.locator("slide-board").get_attribute("data-moves") == playing
    page.get_by_role("button", name="Play the shorter path").click()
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
    assert len(page.locator("slide-board").get_attribute("data-moves")) == 57
    page.keyboard.press("PageDown")
    page.keyboard.press("ArrowRight")
    assert page.locator("slide-board").evaluate("board => board.made") == 2
