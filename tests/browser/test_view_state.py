"""The view stays as the user set it, and the picture agrees with the words beside it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import clipboard, download, expect_step, press, settle
from tests.browser.test_picture import on_screen, point_at, seek, visit
from tests.support import HARDEST, KORF_1, POJ, mostly_slow, trace_of
from tilescope.pictures.constants import CURRENT
from tilescope.searches.algorithms import ALGORITHMS

START = "123756804"


@pytest.mark.on_site
def test_a_view_set_by_hand_goes_along_every_way(page):
    visit(page, f"/search?start={POJ}&step=2")
    press(page, "Hide answer")
    page.get_by_label("Speed").select_option("30")
    page.get_by_label("Colour").select_option("step")
    expect(page.locator(".ramp-end")).to_have_text(["first", "last"])
    expect(page.locator("#summary")).to_have_text("The answer is hidden.")
    ways = [
        lambda: page.get_by_role("link", name="Compare").click(),
        lambda: page.get_by_role("link", name="Add a run").click(),
        lambda: page.get_by_role("link", name="Remove BFS").click(),
        lambda: (page.get_by_title("Change this run").first.click(), press(page, "Change this run")),
        lambda: page.locator(".own-step").first.click(),
        lambda: (page.get_by_title("Edit the puzzle").click(), press(page, "Search")),
    ]
    for way in ways:
        with page.expect_navigation(url=re.compile("search|compare")):
            way()
        expect(page.get_by_label("Speed")).to_have_value("30")
        assert "hide=1" in page.url and "colour=step" in page.url and "19 moves" not in page.content()
    page.keyboard.press("End")
    expect(page.locator("#summary")).to_contain_text("19 moves, optimal")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#summary")).to_have_text("The answer is hidden.")


def test_a_hidden_race_plays_to_its_end(page):
    page.goto(f"/compare?start={START}&run=bfs&run=astar&hide=1&play=1&speed=3000")
    expect(page.locator("#verdict")).to_contain_text("for the same")
    expect_step(page, trace_of(START, run="bfs").steps)


@pytest.mark.on_site
def test_copy_link_gives_the_step_on_show(page):
    visit(page, f"/search?start={POJ}&step=2")
    page.get_by_text("Share", exact=True).click()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#share-link")).to_have_value(re.compile("step=3"))
    press(page, "Copy link")
    assert "step=3" in clipboard(page)


def open_saved(page, tmp_path, query):
    (tmp_path / "saved.html").write_bytes(download(page, f"/export?format=html&{query}"))
    visit(page, (tmp_path / "saved.html").as_uri())


@pytest.mark.parametrize(
    ("query", "said"),
    [
        (f"start={POJ}", "the whole picture"),
        pytest.param(
            f"start={KORF_1}&goal=blank-first&limit=400000", "nodes, and those", marks=pytest.mark.slow
        ),
    ],
)
def test_a_saved_file_follows_the_current_node_of_a_large_tree(page, tmp_path, query, said):
    open_saved(page, tmp_path, f"{query}&algorithm=bfs&step=16000&first=15990&last=16010&camera=follow")
    expect(page.locator("#carried")).to_contain_text(said)
    expect(page.locator(".caption .board")).to_have_count(2)
    for step in (16001, 16007):
        seek(page, step)
        current = [
            node["board"] for node in on_screen(page) if node["standing"] == CURRENT and node["inside"]
        ]
        assert current == [page.locator("#current .card.current").get_attribute("data-inspect")]
    if "whole" in said:
        nodes = page.locator(".picture-canvas").evaluate("element => element.picture.painter.batch.length")
        assert nodes == len(trace_of(POJ, run="bfs").record)


@pytest.mark.parametrize("algorithm", mostly_slow(ALGORITHMS, quick=["idastar"]))
def test_a_click_on_the_current_node_inspects_it(page, algorithm):
    page.emulate_media(reduced_motion="reduce")  # The camera then goes to its place without gliding.
    visit(page, f"/search?start={START}&algorithm={algorithm}&limit=8")
    for step in range(1, trace_of(START, run=f"{algorithm}:limit=8").steps + 1):
        seek(page, step)
        nodes = on_screen(page)
        (current,) = (node for node in nodes if node["standing"] == CURRENT)
        assert [node for node in nodes if (node["x"], node["y"]) == (current["x"], current["y"])] == [current]
        page.mouse.click(*point_at(page, current))
        expect(page.locator("#inspected")).to_have_attribute("data-board", current["board"])
        expect(page.locator("#standing")).to_have_text("current")
        page.keyboard.press("Escape")


def test_the_tree_keeps_pace_with_the_marked_line(page):
    visit(page, f"/search?start={START}&step=1&code=1&line=1")
    counts = []
    for line in range(2, 8):
        counts.append(len(on_screen(page)))
        page.keyboard.press("ArrowDown")
        expect(page).to_have_url(re.compile(f"line={line}"))
        settle(page)
    assert counts == [1, 1, 2, 2, 2, 3]


def test_find_rings_a_board_however_it_is_typed_and_takes_the_focus(page):
    visit(page, f"/search?start={START}&step=3")
    page.get_by_label("Find a board").fill(START)
    page.keyboard.press("Enter")
    expect(page.locator("#inspected")).to_be_focused()
    settle(page)
    assert page.locator(".picture-canvas").evaluate("element => element.picture.ringed.length") == 1


@pytest.mark.slow
@pytest.mark.parametrize("spot", [(0.2, 0.15), (0.5, 0.5), (0.8, 0.95)])
def test_zooming_fully_in_ends_on_a_board(page, spot):
    across, down = spot
    page.emulate_media(reduced_motion="reduce")  # The camera then goes to its place without gliding.
    visit(page, f"/search?start={HARDEST}&algorithm=bfs&step=181439")
    box = page.locator(".picture-canvas").bounding_box()
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    for _ in range(24):
        page.mouse.wheel(0, -500)
        settle(page)
    assert any(node["inside"] and node["size"] > 40 for node in on_screen(page))


def test_the_menu_offers_each_algorithm_its_own_rules_for_duplicates(page):
    page.goto("/")
    page.get_by_text("Conventions and known methods").click()
    for algorithm, rule, offered in [("idastar", "keep", 2), ("astar", "best", 5)]:
        page.get_by_label("Algorithm").select_option(algorithm)
        expect(page.get_by_label("Duplicates")).to_have_value(rule)
        expect(page.locator("[name=duplicates] option:enabled")).to_have_count(offered)


def test_a_solution_keeps_its_path_and_its_move(page):
    longer = "lr" + trace_of(POJ).summary.moves
    page.goto(f"/solution?start={POJ}&moves={longer}")
    press(page, "Next move")
    expect(page).to_have_url(re.compile("move=1"))
    page.reload()
    expect(page.locator(".slide-status")).to_contain_text("Move 2 of 21: slide 5 left")
    press(page, "Copy moves")
    assert clipboard(page) == longer


def test_a_framed_player_leaves_the_wheel_to_its_page(page, tmp_path):
    open_saved(page, tmp_path, f"start={START}")
    frame = '<p style="height: 900px"></p><iframe src="saved.html" width="1200" height="700"></iframe>'
    (tmp_path / "outer.html").write_text(frame)
    page.goto((tmp_path / "outer.html").as_uri())
    page.frame_locator("iframe").locator(".picture-canvas > canvas").hover()
    before = page.evaluate("scrollY")
    page.mouse.wheel(0, -200)
    page.wait_for_function(f"scrollY < {before}")


def test_the_experiments_table_is_whole_on_a_laptop(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto("/experiment?first=22&last=22&boards=2")
    table = page.get_by_role("group", name="Means by depth")
    assert table.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_a_long_paste_comes_back_once_after_a_reload(page):
    trace = trace_of(POJ, run="bfs")
    page.goto(f"/check?start={POJ}&algorithm=bfs")
    page.locator("#expansions").fill("\n".join(str(trace.frame(step).node.board) for step in range(1, 600)))
    press(page, "Check")
    expect(page.locator(".outcome")).to_contain_text("599")
    loads = []
    page.on("request", lambda request: request.is_navigation_request() and loads.append(request.method))
    page.reload()
    expect(page.locator(".outcome")).to_contain_text("599")
    assert loads == ["GET"]


@pytest.mark.parametrize(("address", "is_hidden"), [("/", True), ("/?hide=1", False)])
def test_the_race_on_the_home_page_follows_hide_the_answer(page, address, is_hidden):
    page.goto(address)
    page.get_by_label("Hide the answer").click()
    blur = page.locator("#race img").evaluate("image => getComputedStyle(image).filter")
    assert ("blur" in blur) == is_hidden
    page.locator("#race").click()
    expect(page.locator("#hide")).to_have_attribute("aria-pressed", str(is_hidden).lower())
