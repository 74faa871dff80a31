"""The lessons as a reader meets them, from the server and as a static site."""

import re

import pytest
from playwright.sync_api import expect

from tests import reference
from tests.support import run_cli
from tilescope.views.guide.lessons import LESSONS

PHONE = {"width": 320, "height": 640}


@pytest.mark.slow
def test_the_static_site_works_from_a_folder(page, tmp_path):
    assert run_cli("learn", "--output", str(tmp_path)).exit_code == 0
    page.goto((tmp_path / "index.html").as_uri())
    page.get_by_role("link", name="A puzzle is a graph").click()
    for title, _ in LESSONS.values():
        expect(page.locator("h1")).to_have_text(title)
        if page.locator("iframe").count():
            page.locator("iframe").first.scroll_into_view_if_needed()
            expect(page.frame_locator("iframe >> nth=0").locator("canvas").first).to_be_visible()
        page.locator("[name=answer]").first.click()
        expect(page.locator(".feedback:visible")).to_have_count(1)
        for link in page.locator("a").evaluate_all("links => links.map(a => a.getAttribute('href'))"):
            assert (tmp_path / link.partition("#")[0]).is_file()
        if (onward := page.locator(".lesson > nav .primary")).count():
            onward.click()
    page.get_by_role("link", name="21 nodes").click()
    expect(page.locator("#why")).to_contain_text("within the bound")


@pytest.mark.on_site
def test_a_figure_steps_with_few_controls_and_opens_in_the_full_tool(page):
    page.goto("/learn/consistency")
    figure = page.frame_locator("iframe")
    page.locator("iframe").scroll_into_view_if_needed()
    expect(figure.locator("#step")).to_have_value("15")
    expect(figure.locator("button:visible")).to_have_count(5)
    figure.get_by_role("button", name="Step forward").click()
    expect(figure.locator("#why")).to_contain_text("is reopened")
    page.locator(".live").get_by_role("link", name="Open in the full tool").click()
    expect(page).to_have_url(re.compile(r"/search\?.*heuristic=inconsistent.*step=16"))


def test_a_graph_steps_by_its_buttons_which_hold_still(page):
    page.set_viewport_size(PHONE)
    page.goto("/learn/ucs")
    graph = page.locator(".stepper").last
    forward, goal = graph.get_by_label("Step forward"), graph.locator('[data-board="4,5,1/3,0,2"]:visible')
    forward.scroll_into_view_if_needed()
    place = forward.bounding_box()
    for standing, g in ("frontier", 43), ("frontier", 41), ("current", 41), ("current", 41):
        expect(goal).to_have_class(f"node {standing}")
        expect(goal).to_contain_text(f"g = {g}")
        assert forward.bounding_box() == place
        forward.click()
    graph.get_by_label("Step back").click()
    expect(graph.get_by_role("status")).to_contain_text("its g falls from 43 to 41")


def test_the_ring_follows_the_tiles(page):
    page.goto("/learn/graph")
    page.locator(".sliding").last.press("ArrowUp")
    expect(page.locator(".graph .here")).to_have_attribute("data-board", "2,3/0,1")


def test_a_figure_on_a_phone_shows_all_of_its_sentence(page):
    page.set_viewport_size({"width": 286, "height": 496})
    page.goto("/learn/consistency-1.html#step=16&figure=1")
    expect(page.locator("#why")).to_contain_text("is reopened")
    expect(page.locator("#why")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Step forward")).to_be_in_viewport(ratio=1)


@pytest.mark.slow
def test_nothing_in_a_lesson_is_cut_off_on_a_phone(page):
    page.set_viewport_size(PHONE)
    overflowing = "all => all.filter(one => one.scrollWidth > one.clientWidth + 1).map(one => one.className)"
    for name in LESSONS:
        page.goto(f"/learn/{name}")
        assert not page.locator("html, .scroll, .box").evaluate_all(overflowing), name


def test_a_wrong_pick_is_told_why(page):
    page.goto("/learn/astar")
    page.get_by_label("g 4, h 5").first.click()
    expect(page.locator(".feedback:visible")).to_have_text("No. Another node had a lower f: 7 against 9.")
    page.get_by_label("g 1, h 6").click()
    expect(page.locator(".feedback:visible")).to_contain_text("Yes. It has the lowest f, 7")


def test_the_dial_makes_the_path_longer(page):
    page.goto("/learn/overestimates")
    expect(page.locator(".outcome:visible")).to_contain_text("15 moves, which is optimal")
    page.get_by_role("slider", name="Weight").press("End")
    expect(page.locator(".outcome:visible")).to_contain_text("17 moves, but 15 are enough")


def inversions(tiles):
    return sum(0 < later < tile for cell, tile in enumerate(tiles) for later in tiles[cell:])


def manhattan(tiles):
    return reference.estimate("manhattan", tiles, (1, 2, 3, 4, 5, 6, 7, 8, 0), 3)


@pytest.mark.parametrize(
    ("name", "start", "moves", "said"),
    [
        ("parity", "123456870", "uulddl", lambda tiles: rf"^{inversions(tiles)} inversions?: odd$"),
        ("greedy", "136502478", "urddll", lambda tiles: f"= {manhattan(tiles)}$"),
    ],
)
def test_a_readout_follows_the_tiles(page, name, start, moves, said):
    page.goto(f"/learn/{name}")
    tiles, keys = tuple(map(int, start)), {"u": "Down", "d": "Up", "l": "Right", "r": "Left"}
    for move in moves:
        page.locator(".sliding").press(f"Arrow{keys[move]}")
        tiles = reference.slide(tiles, 3, move)
        expect(page.locator("output")).to_have_text(re.compile(said(tiles)))


def test_the_smallest_board_is_found_for_the_method_that_the_menu_shows(page):
    page.goto("/search?start=413726580")
    page.locator(".method > summary").click()
    page.get_by_label("Heuristic").select_option("inconsistent")
    page.get_by_role("button", name="a node is reopened").click()
    expect(page.locator("#why")).to_contain_text("is reopened")


def test_a_saved_file_takes_its_camera_from_the_link(page):
    page.goto("/learn/astar-2.html#step=9&camera=follow")
    expect(page.get_by_role("button", name="Follow")).to_have_attribute("aria-pressed", "true")
