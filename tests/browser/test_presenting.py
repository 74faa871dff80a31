"""What stands beside the picture: the frontier, the code and the lists, on a projector and in a figure."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import expect_step, press, settle, touch
from tests.support import EASY, POJ, trace_of
from tilescope.views.export.offline_page import search_file

NILSSON = f"/search?start={EASY}&goal=spiral"
IS_UNCOVERED = """(element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  const onTop = (share) => document.elementFromPoint(x + share * width, y + share * height);
  return [0.1, 0.9].every((share) => element.contains(onTop(share)));
}"""


@pytest.fixture(autouse=True)
def projector(page):
    page.set_viewport_size({"width": 1024, "height": 768})


@pytest.mark.parametrize(
    ("algorithm", "form", "axis"),
    [("bfs", "A queue", "x"), ("dfs", "A stack", "y"), ("astar", "A sorted list", "x")],
)
def test_present_shows_the_frontier_in_its_order_and_marks_what_has_just_joined(page, algorithm, form, axis):
    frame = trace_of(EASY, "spiral", f"{algorithm}:limit=9").frame(2)
    page.goto(f"{NILSSON}&algorithm={algorithm}&limit=9&step=1&present=1")
    cards = page.locator(".side .card:visible")
    expect(cards).to_have_count(0)
    page.keyboard.press("q")
    page.keyboard.press("PageDown")
    expect_step(page, 2)
    page.reload()
    expect(page.get_by_text(form)).to_be_visible()
    in_order = sorted(cards.all(), key=lambda card: card.bounding_box()[axis])
    assert [card.get_attribute("data-inspect") for card in in_order] == [
        str(n.board) for n in frame.frontier.items
    ]
    assert all(card.evaluate(IS_UNCOVERED) for card in in_order)
    fresh = page.locator(".fresh .card:visible").evaluate_all(
        "cards => cards.map((card) => card.dataset.inspect)"
    )
    assert set(fresh) == {str(child.node.board) for child in frame.children}


def test_a_presented_race_shows_a_queue_beside_a_stack(page):
    page.goto(f"/compare?start={EASY}&goal=spiral&run=bfs&run=dfs:limit=9&step=2&present=1")
    press(page, "Frontier")
    for form in ("A queue", "A stack"):
        expect(page.get_by_text(form)).to_be_in_viewport()
    expect(page.locator("#play")).to_be_in_viewport()


def test_presented_code_fills_its_panel_and_opens_admits(page):
    page.goto(f"{NILSSON}&step=2&present=1")
    press(page, "Code")
    listing, comparison = page.locator(".listing"), page.get_by_text("twin.g <= child.g")
    expect(listing).to_be_visible()
    widest = """(listing) => Math.max(...Array.from(listing.children, (line) => {
      const range = new Range();
      range.selectNodeContents(line);
      return range.getBoundingClientRect().width / listing.clientWidth;
    }))"""
    assert 0.9 < listing.evaluate(widest) < 1
    expect(comparison).to_be_hidden()
    press(page, "reached.admits")
    expect(comparison).to_be_in_viewport()
    page.keyboard.press("ArrowRight")
    expect_step(page, 3)
    expect(comparison).to_be_in_viewport()
    press(page, "reached.admits")
    expect(comparison).to_be_hidden()


@pytest.mark.parametrize("algorithm", ["beam", "bidirectional"])
def test_each_of_three_lists_shows_whole_boards(page, algorithm):
    page.goto(f"/search?start={POJ}&algorithm={algorithm}&step=30")
    settle(page)
    boards = page.locator(".set .cards > :first-child .board").all()
    assert [board.evaluate(IS_UNCOVERED) for board in boards] == [True] * 3
    for box in (board.bounding_box() for board in boards):
        assert box["height"] == pytest.approx(box["width"], abs=1)


def test_a_new_page_of_a_list_begins_at_its_top_and_a_new_step_keeps_the_place(page):
    page.goto(f"/search?start={POJ}&step=200")
    cards = page.locator(".of-visited .cards")
    cards.evaluate("box => (box.scrollTop = 40)")
    page.keyboard.press("ArrowRight")
    expect_step(page, 201)
    expect(cards).to_have_js_property("scrollTop", 40)
    page.get_by_label("Next page of the visited list").click()
    expect(page.locator("#visited_at")).to_have_value("21")
    expect(cards).to_have_js_property("scrollTop", 0)


def test_a_long_name_covers_no_button_and_moves_no_tree(page):
    runs = [
        "astar:max(misplaced,sum(sqrt(dr*dr%2Bdc*dc)))",
        "astar:cost=tile:ties=low-board:undo=make",
        "bfs",
        "greedy",
    ]
    page.goto(f"/compare?start={EASY}&goal=spiral&run=" + "&run=".join(runs))
    for run in page.locator(".run").all():
        name, remove = run.locator("h2").bounding_box(), run.get_by_text("✕").bounding_box()
        assert name["x"] + name["width"] <= remove["x"]
        assert run.locator("h2").evaluate("name => name.scrollWidth <= name.clientWidth")
    assert len({canvas.bounding_box()["y"] for canvas in page.locator(".picture-canvas").all()}) == 1


def test_escape_leaves_find(page):
    page.goto(f"{NILSSON}&step=2")
    for key in ("/", "1", "Escape", "ArrowRight"):
        page.keyboard.press(key)
    expect_step(page, 3)


@pytest.mark.slow
def test_on_a_phone_a_figure_lets_the_page_scroll_and_a_moved_tree_has_a_way_back(browser, tmp_path):
    (tmp_path / "figure.html").write_text(search_file(trace_of(EASY, "spiral")), "utf-8")
    frame = '<iframe src="figure.html#step=5&figure=1" width="360" height="480"></iframe>'
    (tmp_path / "lesson.html").write_text(f'{frame}<div style="height: 2000px"></div>')
    with browser.new_context(viewport={"width": 390, "height": 700}, has_touch=True) as phone:
        page = phone.new_page()
        page.goto((tmp_path / "lesson.html").as_uri())
        figure = page.frames[1]
        settle(figure)
        fit = figure.get_by_role("button", name="Fit")
        expect(fit).to_be_hidden()
        touch(
            page, [(170 - 9 * move, 200) for move in range(10)], [(210 + 9 * move, 200) for move in range(10)]
        )
        fit.tap()
        expect(fit).to_be_hidden()
        touch(page, [(120, 300 - 12 * move) for move in range(10)])
        page.wait_for_function("() => scrollY > 30")
        expect(fit).to_be_hidden()
