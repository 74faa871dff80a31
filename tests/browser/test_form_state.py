"""The form has one state: it outlives the page, and what the user did last wins."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import grid, paste, press
from tests.browser.test_form import cell, release, type_keys

EXAMPLE = "413726580"
BATCH = "123456708\n123456078\n123405786"


def open_box(page, text):
    page.goto("/")
    page.get_by_text("Paste or upload boards").click()
    page.locator("#start-text").fill(text)


def expect_search_of(page, start):
    press(page, "Search")
    expect(page).to_have_url(re.compile(rf"search\?start={start}&"))


@pytest.mark.on_site
def test_what_was_typed_outlives_a_reload(page):
    open_box(page, "half a board")
    page.get_by_label("Rows", exact=True).select_option("2")
    expect(page.locator("[name=start_cell]")).to_have_count(6)
    page.get_by_label("Algorithm").select_option("bfs")
    cell(page).click()
    type_keys(page, "554321")
    page.reload()
    assert grid(page, "start") == "554321"
    expect(page.get_by_label("Algorithm")).to_have_value("bfs")
    expect(page.locator("#start-text")).to_have_value("half a board")
    expect(page.locator(".repeated")).to_have_count(2)


@pytest.mark.on_site
def test_a_batch_outlives_reload_and_back_and_yields_to_a_typed_board(page):
    page.goto("/")
    paste(page, cell(page), BATCH)
    moves = page.locator("#answers code")
    expect(moves).to_have_text(["r", "rr", "rd"])
    page.reload()
    expect(moves).to_have_text(["r", "rr", "rd"])
    expect_search_of(page, "1,2,3/4,5,6/7,0,8")
    page.go_back()
    expect(moves.last).to_be_visible()
    cell(page).click()
    type_keys(page, "123450786")
    expect(moves).to_have_count(0)
    press(page, "Solve")
    expect(page).to_have_url(re.compile(r"solution\?start=1,2,3/4,5,0/7,8,6"))


def test_undo_of_read_sticks(page):
    open_box(page, BATCH)
    press(page, "Read")
    expect(page.locator("#answers code")).to_have_count(3)
    press(page, "Undo")
    page.reload()
    expect_search_of(page, "4,1,3/7,2,6/5,8,0")


def test_search_reads_new_text_only_while_it_is_in_sight(page):
    open_box(page, "123456708")
    press(page, "Search")
    expect(page.get_by_text("press the button again")).to_be_visible()
    page.locator("#start-text").fill("123456078")
    page.get_by_text("Paste or upload boards").click()
    expect_search_of(page, "1,2,3/4,5,6/7,0,8")


def test_choices_made_during_a_slow_reply_stay(page, intercept):
    page.goto("/")
    held = []
    intercept("**/", lambda route: held.append(route), times=1)
    press(page, "Spiral")
    page.get_by_label("Algorithm").select_option("bfs")
    page.get_by_label("Hide the answer").check()
    press(page, "Swap start and goal")
    page.get_by_label("Columns", exact=True).select_option("4")
    release(page, held)
    expect(page.locator("[name=start_cell]")).to_have_count(12)
    expect(page.get_by_label("Algorithm")).to_have_value("bfs")
    expect(page.get_by_label("Hide the answer")).to_be_checked()
    press(page, "Undo")
    assert (grid(page, "start"), grid(page, "goal")) == ("123804765", EXAMPLE)


def test_undo_calls_off_a_slow_reply(page, intercept):
    page.goto("/")
    intercept("**/", lambda route: None, times=1)
    with page.expect_request("**/"):
        press(page, "Shuffle")
    press(page, "Undo")
    expect_search_of(page, "4,1,3/7,2,6/5,8,0")


@pytest.mark.slow
@pytest.mark.parametrize("tiles", [[8, 6, 7, 2, 5, 4, 3, 0, 1], [12, 1, 0, *range(2, 12), 15, 14, 13]])
def test_tiles_may_be_padded_and_parted_by_any_key(page, tiles):
    page.goto(f"/?start={','.join(map(str, sorted(tiles)))}")
    goal = grid(page, "goal")
    for between, width in [("{Enter}", 1), ("/", 1), (" ", 2), ("{Enter}", 2), ("{Tab}", 2)]:
        cell(page).click()
        type_keys(page, between.join(str(tile).zfill(width) for tile in tiles))
        assert (grid(page, "start"), grid(page, "goal")) == ("".join(map(str, tiles)), goal), (between, width)
        tiles = tiles[::-1]


def test_repeated_tiles_are_marked_until_they_are_mended(page):
    page.goto("/")
    cell(page).click()
    type_keys(page, "7")
    expect(page.locator("[value='4'].repeated, [value='7'].repeated")).to_have_count(2)
    press(page, "Undo")
    expect(page.locator(".repeated")).to_have_count(0)


def test_a_swipe_over_a_large_grid_scrolls(browser, base_url):
    with browser.new_context(viewport={"width": 390, "height": 600}, has_touch=True) as phone:
        page = phone.new_page()
        page.goto(f"{base_url}/?start={','.join(map(str, range(64)))}")
        before, box = grid(page, "start"), page.locator("#start-6-4").bounding_box()
        touch = phone.new_cdp_session(page)
        for rise in range(0, 100, 10):
            point = {"x": box["x"] + 10, "y": box["y"] + 10 - rise}
            kind = "touchMove" if rise else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        assert grid(page, "start") == before
        page.wait_for_function("() => scrollY > 0")


def test_solve_answers_a_whole_batch_until_an_algorithm_is_chosen(page):
    page.goto("/?algorithm=bfs&limit=2")
    paste(page, cell(page), BATCH)
    expect(page.locator("#answers")).to_contain_text("Stopped at the limit")
    press(page, "Solve")
    expect(page.locator("#answers code")).to_have_text(["r", "rr", "rd"])
    page.get_by_label("Algorithm").select_option("dfs")
    expect(page.locator("#answers")).to_contain_text("Stopped at the limit")
