"""The canvas shows what the trace holds, and answers to mouse, keys and fingers."""

import io
import re
from collections import Counter
from random import Random
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.steps import download, expect_step, press, settle, touch
from tests.support import EASY, HARDEST, POJ, mostly_slow, some, trace_of
from tilescope.pictures.constants import CURRENT, FRONTIER, GOAL, VISITED
from tilescope.trace.frame import Paging
from tilescope.views.player.code_panel import code_panel

# The nodes on screen, each with the colour that the canvas has at its edge's end or its board's side.
ON_SCREEN = """(element) => {
  const { painter, camera, canvas } = element.picture;
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return Array.from(painter.shown.subarray(0, painter.count), (node) => {
    const { x, y, size } = painter.spot(painter.batch, node);
    const isBoard = painter.pen.isBoard(size);
    const [across, down] = isBoard ? [x - size / 2, y] : [x, y - 2];
    const at = 4 * (Math.floor(down) * canvas.width + Math.floor(across));
    const rgb = [...data.subarray(at, at + 3)];
    const standing = painter.standing(painter.batch, node);
    const inside = x > 60 && x < camera.width - 40 && y > 30 && y < camera.height - 30;
    return { board: painter.batch.board(node), standing, x, y, size, inside, rgb };
  });
}"""


def visit(page, address):
    page.goto(address)
    settle(page)


def seek(page, step):
    page.locator("#step").fill(str(step))
    page.keyboard.press("Enter")
    expect_step(page, step)
    settle(page)


def on_screen(page, column=0):
    return page.locator(".picture-canvas").nth(column).evaluate(ON_SCREEN)


def boards(nodes, *standings):
    return Counter(node["board"] for node in nodes if node["standing"] in standings)


def point_at(page, node, column=0):
    box = page.locator(".picture-canvas").nth(column).bounding_box()
    page.mouse.move(box["x"] + node["x"], box["y"] + node["y"])
    return box["x"] + node["x"], box["y"] + node["y"]


def view_of(page, column=0):
    return page.locator(".picture-canvas").nth(column).evaluate("element => element.picture.camera.view")


@pytest.mark.parametrize(
    "algorithm", some(["astar", "idastar", "bfs", "dfs", "bidirectional"], quick=["astar"], slow=["idastar"])
)
def test_every_node_is_on_screen_and_none_moves(page, algorithm):
    trace = trace_of(POJ, run=f"{algorithm}:limit=120")
    visit(page, f"/search?start={POJ}&algorithm={algorithm}&limit=120&step=0")
    places = page.locator(".picture-canvas").evaluate("element => [...element.picture.loader.overview.x]")
    for step in (0, 3, 40, 120):
        seek(page, step)
        frame, nodes = trace.frame(step, Paging(length=128)), on_screen(page)
        assert boards(nodes, FRONTIER) == Counter(str(node.board) for node in frame.frontier.items)
        assert boards(nodes, VISITED, CURRENT) == Counter(str(node.board) for node in frame.visited.items)
        assert step > 3 or min(node["size"] for node in nodes) > (15 if algorithm == "bidirectional" else 30)
    assert places == page.locator(".picture-canvas").evaluate(
        "element => [...element.picture.painter.batch.x]"
    )


def test_the_textbook_tree_is_readable_boards_on_a_projector(page):
    page.set_viewport_size({"width": 1920, "height": 1080})
    visit(page, f"/search?start={EASY}&goal=spiral&algorithm=bfs&step=35&present=1")
    nodes = on_screen(page)
    assert len(nodes) == 62 and min(node["size"] for node in nodes) >= 48


@pytest.mark.slow
@pytest.mark.on_site
def test_a_large_tree_has_the_right_colours_from_afar_and_every_board_from_near(page):
    trace, step = trace_of(HARDEST, run="bfs"), 60_000
    record = trace.record
    visit(page, f"/search?start={HARDEST}&algorithm=bfs&step={step}&hide=1")
    for standing, is_right in ((FRONTIER, lambda r, g, b: r < g < b), (VISITED, lambda r, g, b: g < r < b)):
        colours = [node["rgb"] for node in on_screen(page) if node["standing"] == standing]
        assert len(colours) > 500 and sum(is_right(*rgb) for rgb in colours) > 0.85 * len(colours)

    press(page, "Follow")
    settle(page)
    nodes = [node for node in on_screen(page) if node["inside"]]
    frame = trace.frame(step)
    assert boards(nodes, CURRENT) == {str(frame.node.board): 1}
    assert {str(c.node.board) for c in frame.children if c.fate == "new"} <= set(boards(nodes, FRONTIER))
    taken = {str(board): when for board, when in zip(record.boards(slice(None)), record.taken, strict=True)}
    for node in nodes:
        assert (
            node["standing"]
            == {-1: VISITED, 0: CURRENT, 1: FRONTIER}[min(max(taken[node["board"]] - step, -1), 1)]
        )
        assert node["size"] > 33
    expect(page.locator(".minimap")).to_be_visible()


def test_the_mouse_names_inspects_seeks_and_zooms_and_the_address_keeps_the_camera(page):
    visit(page, f"/search?start={POJ}&step=60")
    board = str(trace_of(POJ).frame(17).node.board)
    node = next(node for node in on_screen(page) if node["board"] == board)
    at = point_at(page, node)
    expect(page.locator(".tip")).to_contain_text("Taken at step 17")
    page.mouse.wheel(0, -400)
    expect(page).to_have_url(re.compile("camera="))
    settle(page)
    zoomed = next(node for node in on_screen(page) if node["board"] == board)
    assert zoomed["size"] > node["size"] and zoomed["x"] == pytest.approx(node["x"], abs=2)
    view = view_of(page)
    page.reload()
    settle(page)
    assert view_of(page) == pytest.approx(view, abs=0.01)
    page.mouse.click(*at)
    expect(page).to_have_url(re.compile(f"inspect={board}&node=17"))
    expect(page.locator("#inspected")).to_be_visible()
    page.mouse.dblclick(*at)
    expect_step(page, 17)


def test_the_keyboard_walks_the_tree(page):
    visit(page, f"/search?start={EASY}&goal=spiral&step=2")
    canvas, voice = page.get_by_role("application"), page.locator(".picture-canvas [aria-live]")
    expect(canvas).to_have_attribute("aria-label", re.compile("2 visited and 5 on the frontier, to depth 2"))
    page.get_by_role("button", name="Follow").focus()
    page.keyboard.press("Tab")
    expect(voice).to_contain_text("2,8,3/1,0,4/7,6,5. Depth 1, current. 1+4=5")
    for key, words in (("Right", "2,8,3/1,6,4/0,7,5. Depth 1, on the frontier"), ("Up", f"{EASY}. Depth 0")):
        page.keyboard.press(f"Arrow{key}")
        expect(voice).to_contain_text(words)
    expect_step(page, 2)
    page.keyboard.press("g")
    expect_step(page, 1)


def test_old_addresses_of_the_folding_tree_still_open(page):
    visit(page, f"/search?start={POJ}&step=200&open=3,17,40")
    assert sum(boards(on_screen(page), VISITED, CURRENT).values()) == 200


def test_a_race_shares_its_depths_its_camera_and_the_board_under_the_pointer(page):
    visit(page, f"/compare?start={POJ}&step=31873")
    assert len({(view_of(page, column)["top"], view_of(page, column)["bottom"]) for column in range(3)}) == 1
    board = str(trace_of(POJ).frame(300).node.board)
    point_at(page, next(node for node in on_screen(page, 1) if node["board"] == board), 1)
    expect(page.locator(".tip").nth(1)).to_be_visible()
    settle(page)
    ringed = "(elements) => elements.map(({ picture }) => picture.ringed.length > 0)"
    assert page.locator(".picture-canvas").evaluate_all(ringed)[:2] == [True, True]
    before = view_of(page, 0)
    page.mouse.wheel(0, -500)
    expect(page).to_have_url(re.compile("camera="))
    settle(page)
    after = view_of(page, 0)
    assert after["right"] - after["left"] < 0.7 * (before["right"] - before["left"])


def test_on_a_phone_one_finger_scrolls_the_page_and_two_zoom(browser, base_url):
    with browser.new_context(
        base_url=base_url, viewport={"width": 390, "height": 500}, has_touch=True
    ) as phone:
        page = phone.new_page()
        visit(page, f"/search?start={POJ}&step=300")
        whole = view_of(page)
        touch(
            page, [(180 - 9 * move, 320) for move in range(10)], [(220 + 9 * move, 320) for move in range(10)]
        )
        zoomed = view_of(page)
        assert zoomed["right"] - zoomed["left"] < 0.5 * (whole["right"] - whole["left"])
        touch(page, [(120, 330 - 12 * move) for move in range(10)])
        page.wait_for_function("() => scrollY > 30")
        assert view_of(page) == zoomed

        visit(page, f"/search?start={POJ}&step=300&present=1")
        box = page.locator(".picture-canvas").bounding_box()
        touch(page, [(120, box["y"] + 10 + 4 * move) for move in range(10)])
        expect(page).to_have_url(re.compile("camera="))  # There is no page to scroll.


@pytest.mark.parametrize("colour", ["state", "f", "step"])
@pytest.mark.parametrize("algorithm", mostly_slow(["astar", "bfs"], quick=["astar"]))
def test_an_exported_png_has_the_canvas_nodes_in_their_order_and_colours(page, algorithm, colour):
    query = f"start={EASY}&goal=spiral&algorithm={algorithm}&step=4&colour={colour}"
    visit(page, f"/search?{query}")
    drawn = on_screen(page)
    canvas = Image.open(io.BytesIO(page.locator(".picture-canvas > canvas").screenshot())).convert("RGB")
    png, svg = (download(page, f"/export?{query}&format={form}") for form in ("png", "tree"))
    image, root = Image.open(io.BytesIO(png)), ElementTree.fromstring(svg)
    scale = image.width / float(root.get("width"))

    def main_colour(picture, x, y, width):
        part = picture.crop([round(edge) for edge in (x, y, x + width, y + width)])
        return max(part.getcolors(1 << 16))[1]

    # The SVG names its nodes, and the PNG has each in the same place.
    places = {
        group.get("data-board"): [scale * float(group[0].get(name)) for name in ("x", "y", "width")]
        for group in root.iterfind(".//*[@data-board]")
    }
    in_order = sorted(drawn, key=lambda node: (node["y"], node["x"]))
    assert [node["board"] for node in in_order] == sorted(places, key=lambda board: places[board][1::-1])
    for node in drawn:
        half = node["size"] / 2
        on_canvas = main_colour(canvas, node["x"] - half, node["y"] - half, node["size"])
        assert main_colour(image, *places[node["board"]]) == pytest.approx(on_canvas, abs=2)


@pytest.mark.parametrize("wheel", mostly_slow([0, -120], quick=[0]))
def test_a_click_inspects_the_board_that_the_tip_names(page, wheel):
    visit(page, f"/search?start={POJ}&algorithm=bfs&step=3000")
    random = Random(1)
    for node in random.sample([node for node in on_screen(page) if node["inside"]], 4):
        # A dense screen reports the mouse between whole pixels.
        x, y = point_at(page, {axis: int(node[axis]) + 0.45 for axis in "xy"})
        page.mouse.wheel(0, wheel)
        settle(page)
        if page.locator(".tip").is_hidden():
            continue
        named = [tile or "0" for tile in page.locator(".tip .tiles > *").all_text_contents()]
        page.mouse.down()
        page.mouse.move(x + 1, y)
        page.mouse.up()
        expect(page.locator("#inspected")).to_have_attribute("data-board", re.compile("[,/]".join(named)))
    expect(page.locator("#inspected")).to_be_visible()


def test_the_board_at_which_two_sides_meet_is_not_called_the_goal(page):
    visit(page, f"/search?start={EASY}&goal=spiral&algorithm=bidirectional&jump=end")
    point_at(page, next(node for node in on_screen(page) if node["standing"] == GOAL))
    expect(page.locator(".tip")).to_contain_text("where the two sides meet")


@pytest.mark.parametrize("run", mostly_slow(["astar", "rbfs", "beam&width=2", "idastar"], quick=["rbfs"]))
def test_the_tree_shows_only_what_the_lines_so_far_have_done(page, run):
    trace = trace_of("123756804", run=run.replace("&", ":"))
    step = next(
        (step for step in range(3, 9) if trace.frame(step).notes.keys() & {"dropped", "backed_up"}), 3
    )
    frame, before = trace.frame(step), trace.frame(step - 1)
    waiting = Counter(str(node.board) for node in before.frontier.items)
    taken = Counter([str(frame.node.board)])
    visit(page, f"/search?start=123756804&algorithm={run}&step={step}&code=1&line=1")
    for moment in code_panel(frame, trace.options).moments[:-1]:
        queued = Counter(str(c.node.board) for c in frame.children[: moment.settled] if c.fate == "new")
        nodes = on_screen(page)
        assert boards(nodes, CURRENT) == (taken if moment.is_taken else {})
        assert boards(nodes, FRONTIER) == waiting - boards(nodes, CURRENT) + queued, moment.sentence
        page.keyboard.press("ArrowDown")
        settle(page)
