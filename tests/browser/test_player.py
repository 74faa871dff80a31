import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.steps import clipboard, expect_step, press, settle
from tests.servers import Server
from tests.support import EASY, HARDEST, KORF_88, POJ, trace_of
from tilescope.views.export.offline_page import search_file
from tilescope.views.player.code_panel import code_panel


@pytest.mark.on_site
def test_25_quick_keys_or_clicks_move_exactly_25_steps(page):
    page.goto(f"/search?start={POJ}")
    for _ in range(25):
        page.keyboard.press("ArrowRight")
    expect_step(page, 25)
    page.get_by_label("Step forward").click(click_count=25)
    expect_step(page, 50)
    expect(page.locator("#visited-size")).to_have_text("50")


def test_keys_behind_a_jump_keep_their_order(page):
    trace = trace_of(POJ)
    page.goto(f"/search?start={POJ}&step=1")
    for key in ("n", "n", "ArrowRight", "n", "ArrowLeft"):
        page.keyboard.press(key)
    expect_step(page, trace.next_level(trace.next_level(trace.next_level(1)) + 1) - 1)
    page.keyboard.press("Home")
    page.keyboard.press("p")
    expect_step(page, 1)


@pytest.mark.on_site
def test_seek_play_and_reload(page):
    page.goto(f"/search?start={HARDEST}&algorithm=bfs&view=map")
    page.locator("#step").fill("90,000")
    page.keyboard.press("Enter")
    expect_step(page, 90000)
    settle(page)
    frame = page.locator(".work").inner_text()
    page.reload()
    expect_step(page, 90000)
    settle(page)
    assert page.locator(".work").inner_text() == frame
    page.locator("#slider").click(
        position={"x": page.locator("#slider").bounding_box()["width"] / 4, "y": 10}
    )
    assert 40_000 < int(page.locator("#step").input_value()) < 50_000
    page.get_by_label("Speed").select_option("all-5")
    page.keyboard.press("Space")
    expect_step(page, 181439)
    expect(page.locator("#play")).to_have_accessible_name("Play")
    expect(page.locator("#announcer")).to_contain_text("it is the goal")


def test_nothing_shifts_while_it_plays(page):
    page.goto(f"/search?start={HARDEST}&algorithm=idastar")
    parts, boxes = (
        page.locator(".panel, #slider, #step"),
        "all => all.map(e => e.getBoundingClientRect().toJSON())",
    )
    before = parts.evaluate_all(boxes)
    for step in (1, 2, 9000, 14196):
        page.locator("#step").fill(str(step))
        page.keyboard.press("Enter")
        expect_step(page, step)
        assert parts.evaluate_all(boxes) == before


def test_the_lists_page_to_their_end(page):
    page.goto(f"/search?start={POJ}&step=300")
    first = page.get_by_role("region", name="Visited").locator(".card")
    page.get_by_label("Next page of the visited list").click(click_count=5)
    expect(first.first).to_have_attribute("data-inspect", str(trace_of(POJ).frame(200).node.board))
    page.get_by_label("Show the visited list from").fill("300")
    page.keyboard.press("Enter")
    expect(first).to_have_count(1)
    expect(first).to_have_attribute("data-inspect", POJ)


@pytest.mark.on_site
def test_the_inspector(page):
    page.goto(f"/search?start={EASY}&goal=spiral&step=2")
    page.locator("#optimal-strip .card").nth(4).click()
    expect(page.locator("#standing")).to_have_text("not yet reached")
    expect(page.locator("#distance")).to_have_text("1")
    page.get_by_role("link", name="step 4").click()
    expect_step(page, 4)
    page.reload()
    expect(page.locator("#standing")).to_have_text("on the frontier")
    press(page, "Slide by hand")
    page.locator(".sliding").get_by_text("8").click()
    expect(page.locator(".slide-status")).to_have_text("Solved in 1 move. The optimum is 1.")
    page.keyboard.press("Escape")
    page.get_by_label("Find a board").fill("283 104 765")
    page.keyboard.press("Enter")
    expect(page.locator("#standing")).to_have_text("visited")
    page.get_by_role("link", name="Search from here").click()
    expect(page.locator("#summary")).to_contain_text("4 moves")


def test_the_path_plays_and_copies(page):
    page.goto(f"/search?start={EASY}&goal=spiral")
    press(page, "Copy moves")
    assert clipboard(page) == "uuldr"
    page.locator("#optimal-head").get_by_role("button", name="Play").click()
    expect(page.locator(".slide-status")).to_have_text("Done, in 5 moves")
    expect(page.locator(".sliding .home")).to_have_count(8)
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keys and terms")).to_be_visible()


def test_a_long_search_shows_its_steps_so_far_and_can_be_cancelled(page):
    page.goto(f"/search?start={KORF_88}&goal=blank-first&algorithm=idastar&step=1000")
    expect(page.locator("#summary")).to_contain_text(re.compile(r"steps, bound \d+, [\d.]+M a second"))
    page.keyboard.press("ArrowRight")
    expect_step(page, 1001)
    expect(page.locator("#optimal-head")).to_contain_text("65 moves")
    press(page, "Cancel")
    expect(page.locator("#summary")).to_contain_text("Stopped before")
    page.keyboard.press("ArrowRight")
    expect_step(page, 1002)
    press(page, "Resume")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()


@pytest.mark.slow
def test_playback_survives_a_restart_of_the_server(page):
    with Server() as server:
        page.goto(f"{server.url}/search?start={HARDEST}&step=100")
        page.get_by_label("Speed").select_option("5")
        press(page, "Play")
        expect(page.locator("#step")).not_to_have_value("100")
        server.stop()
        expect(page.locator("#notice")).to_contain_text("Lost the connection")
        lost_at = page.locator("#step").input_value()
        page.wait_for_timeout(1200)
        expect(page.locator("#step")).to_have_value(lost_at)
        server.start()
        expect(page.locator("#notice")).to_be_empty()
        expect(page.locator("#step")).not_to_have_value(lost_at)
        page.goto("about:blank")


def test_the_page_asks_again_when_the_server_is_full(page, intercept):
    page.goto(f"/search?start={POJ}&step=5")
    intercept(
        re.compile("/search"), lambda route: route.fulfill(status=503, headers={"Retry-After": "1"}), times=1
    )
    with page.expect_response(lambda response: response.status == 503):
        page.keyboard.press("ArrowRight")
    expect_step(page, 6)


@pytest.mark.on_site
def test_comparing(page):
    page.goto(f"/search?start={POJ}")
    page.get_by_role("link", name="Compare").click()
    expect(page.locator("#verdict")).to_contain_text("A* expanded 102 times fewer nodes than BFS")
    page.wait_for_load_state()
    page.keyboard.press("End")
    expect(page.locator(".score b")).to_have_text(["315", "31,873", "920"])
    page.locator("#step").fill("15937")
    page.keyboard.press("Enter")
    page.get_by_label("Alignment").select_option("share")
    expect(page.locator(".score b")).to_have_text(["158", "15,937", "461"])
    page.get_by_label("Remove BFS").click()
    expect(page.locator(".run")).to_have_count(2)
    page.wait_for_load_state()
    page.get_by_title("Change this run").last.click()
    form = page.locator(".menu[open] form")
    form.locator("[name=algorithm]").select_option("astar")
    form.get_by_text("More options").click()
    form.locator("[name=ties]").select_option("lifo")
    form.get_by_role("button").click()
    expect(page).to_have_url(re.compile("run=astar:manhattan&run=astar:manhattan:ties=lifo"))
    page.get_by_role("button", name="First difference").click()
    current = page.locator(".details .card.current")
    expect(current.first).not_to_have_attribute("data-inspect", current.last.get_attribute("data-inspect"))
    page.get_by_role("link", name="Add a run").click()
    expect(page.locator("#totals tbody tr")).to_have_count(3)


@pytest.mark.slow
def test_playing_stays_within_webkits_ration_and_outlives_a_refusal(page):
    page.add_init_script("""
        window.writes = [];
        const write = history.replaceState.bind(history);
        history.replaceState = (...given) => {
            if (writes.push(performance.now()) <= 2) throw new DOMException("Too many", "SecurityError");
            write(...given);
        };""")
    page.goto(f"/search?start={POJ}&play=1&speed=300")
    expect_step(page, 315)
    assert "play=" not in page.url
    for _ in range(40):
        page.keyboard.press("ArrowLeft")
    expect_step(page, 275)
    assert min(later - sooner for sooner, later in pairwise(page.evaluate("writes"))) > 30_000 / 100


@pytest.mark.slow
@pytest.mark.parametrize(
    ("status", "words"), [(502, "Lost the connection"), (413, "error 413"), (200, "not from Tilescope")]
)
def test_a_proxys_page_never_reaches_the_screen(page, intercept, status, words):
    page.goto(f"/search?start={POJ}&step=5")
    reply = {"status": status, "content_type": "text/html", "body": "<html><body><h1>nginx</h1>"}
    frames = re.compile(r"/search\?")
    intercept(frames, lambda route: route.fulfill(**reply))
    page.keyboard.press("ArrowRight")
    expect(page.locator("#notice")).to_contain_text(words)
    assert "nginx" not in page.content()
    page.unroute(frames)
    page.keyboard.press("ArrowRight")
    expect_step(page, 7)
    expect(page.locator("#notice")).to_be_empty()


def test_the_picture_hears_of_a_step_before_its_frame_and_can_steer(page):
    page.goto(f"/search?start={POJ}&step=5")
    heard = page.evaluate("""() => {
        const [heard, root, picture] = [[], document.body, document.querySelector("#picture")];
        root.addEventListener("tilescope:step", ({ detail }) => heard.push([detail.step, detail.steps]));
        const send = (name, detail) => picture.dispatchEvent(new CustomEvent(name, {detail, bubbles: true}));
        send("tilescope:seek", { step: 40 });
        send("tilescope:view", { colour: "f" });
        return heard[0];
    }""")
    assert heard == [40, 315]
    expect_step(page, 40)
    page.reload()
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("&colour=f&.*step=41"))


def test_focus_is_kept(page):
    page.goto(f"/search?start={POJ}&step=25")
    page.locator(".children button").first.focus()
    page.keyboard.press("ArrowRight")
    expect_step(page, 26)
    expect(page.locator(".children button").first).to_be_focused()
    card = page.get_by_role("region", name="Visited").locator(".card").nth(2)
    card.press("Enter")
    expect(page.locator("#inspected")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#inspected")).to_have_count(0)
    expect(card).to_be_focused()
    page.get_by_label("Next page of the visited list").press("Enter")
    expect(page.get_by_label("Next page of the visited list")).to_be_disabled()
    expect(page.get_by_role("region", name="Visited").locator(":focus")).to_have_count(1)


def test_predicting_gives_nothing_away(page):
    html = page.goto(f"/search?start={POJ}&predict=1&step=2").text()
    assert not re.search(r"(?<![\w.,-])315(?![\w.,-])", html)
    expect(page.locator("#slider, #steps, [data-go=last], [href^=compare], [action=export]")).to_have_count(0)
    expect(page.locator(".tabs button")).to_have_text(["Question"])
    page.keyboard.press("End")
    page.keyboard.press("ArrowRight")
    expect_step(page, 3)
    page.goto(f"/search?start={EASY}&goal=spiral&predict=1&step=4")
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    expect_step(page, 6)


@pytest.mark.on_site
def test_presenting_with_a_clicker_and_the_answer_hidden(page):
    page.goto(f"/search?start={EASY}&goal=spiral&step=3")
    page.keyboard.press("f")
    page.wait_for_function("() => document.fullscreenElement")
    expect(page.get_by_role("link", name="Compare")).to_be_hidden()
    assert page.locator("#picture").bounding_box()["width"] > 1300
    page.keyboard.press("h")
    answer = page.get_by_text("5 moves, optimal")
    for key, step in (("PageUp", 2), ("PageDown", 3), ("PageDown", 4), ("PageDown", 5)):
        page.keyboard.press(key)
        expect_step(page, step)
        expect(answer).to_be_hidden()
        expect(page.locator("#steps")).to_be_hidden()
    page.reload()
    expect(answer).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(answer).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Compare")).to_be_visible()
    expect(page).not_to_have_url(re.compile("present"))


def test_a_path_of_thousands_of_moves_plays_and_scrubs(page):
    trace = trace_of(POJ, run="dfs")
    moves = trace.summary.moves
    assert len(moves) > 1000
    page.goto(f"/search?start={POJ}&algorithm=dfs")
    page.locator("#found-head").get_by_role("button", name="Play path").click()
    assert len(moves) / int(page.get_by_label("Moves a second").input_value()) <= 60
    expect(page.locator(".slide-status")).to_contain_text("Move")
    page.get_by_label("Move", exact=True).fill("777")
    cells = page.locator(".sliding button").evaluate_all(
        "all => all.map(b => 3 * b.style.getPropertyValue('--row') + +b.style.getPropertyValue('--col'))"
    )
    assert cells == [trace.puzzle.start.after(moves[:777]).tiles.index(tile) for tile in range(1, 9)]
    page.keyboard.press("End")
    expect(page.locator(".sliding .home")).to_have_count(8)


def test_a_refusal_ends_the_talk_of_searching(page, intercept):
    page.goto(f"/search?start={KORF_88}&goal=blank-first&algorithm=idastar&heuristic=misplaced")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    refusal = {"status": 400, "headers": {"HX-Retarget": "#notice"}, "body": "<p>It can never fit.</p>"}
    intercept(re.compile(r"/search\?"), lambda route: route.fulfill(**refusal))
    expect(page.locator("#notice")).to_have_text("It can never fit.")
    expect(page.locator("#summary")).to_have_text("The search has stopped.")


@pytest.mark.parametrize("saved", [False, True], ids=["served", "saved"])
def test_the_code_is_walked_line_by_line_across_steps(page, tmp_path, saved):
    trace = trace_of(EASY, "spiral")
    first, second = (code_panel(trace.frame(step), trace.options).moments for step in (1, 2))
    if saved:
        (tmp_path / "run.html").write_text(search_file(trace), "utf-8")
    page.goto((tmp_path / "run.html").as_uri() if saved else f"/search?start={EASY}&goal=spiral&step=1")
    press(page, "Code")
    expect(page.locator(".listing")).to_be_visible()
    says, children = page.locator("#code-says .of-line"), page.locator(".children button:visible")
    page.keyboard.press("ArrowDown")
    expect(says).to_have_text(first[0].sentence)
    expect(page.locator(".listing [aria-current]")).to_contain_text("# take")
    expect(children).to_have_count(0)
    for _ in range(len(first) + 2):
        page.keyboard.press("ArrowDown")
    expect_step(page, 2)
    expect(says).to_have_text(second[2].sentence)
    expect(children).to_have_count(1)
    page.get_by_role("button", name="Previous line").click(click_count=3)
    expect_step(page, 1)
    expect(page).to_have_url(re.compile(f"line={len(first)}&"))
    expect(children).to_have_count(3)
    page.keyboard.press("ArrowRight")
    expect_step(page, 2)
    expect(page.locator(".listing [aria-current]")).to_have_count(0)


def test_a_card_names_its_node_and_find_forgets_it(page):
    page.goto(f"/search?start={HARDEST}&algorithm=idastar&step=46")
    page.locator(".children button").first.click()
    expect(page).to_have_url(re.compile(r"inspect=.*&node=\S"))
    page.get_by_label("Find a board").fill(HARDEST)
    page.keyboard.press("Enter")
    expect(page).not_to_have_url(re.compile("node="))
    expect(page.locator("#inspected .board").first).to_have_accessible_name(HARDEST)


def test_a_slow_export_leaves_the_search_on_the_screen(page, intercept):
    page.goto(f"/search?start={POJ}&step=100")
    waits = iter(range(2))
    intercept(
        "**/export?*",
        lambda route: route.fulfill(status=202) if next(waits, None) is not None else route.fallback(),
    )
    page.get_by_text("Export", exact=True).click()
    page.get_by_text("More formats").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Tree SVG").click()
    assert "step=100" in download.value.url and download.value.path().read_text().startswith("<svg")
    expect_step(page, 100)


def test_the_tests_wait_for_scripts_that_come_late(page, intercept):
    page.goto("/heuristics")
    intercept(re.compile("player/start.js"), lambda route: (page.wait_for_timeout(1000), route.continue_()))
    page.locator(".witness").first.click()
    expect(page.locator("#inspected")).to_be_visible()
    page.keyboard.press("End")
    expect_step(page, 4)
