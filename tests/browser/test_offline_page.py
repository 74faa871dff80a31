"""Saved files and embedding, as their readers meet them."""

import html
import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import clipboard, expect_step, press, settle
from tests.support import EASY, HARDEST, POJ, trace_of
from tilescope.views.export.offline_page import comparison_file, search_file
from tilescope.views.export.packing import content_policy
from tilescope.work import finish


@pytest.fixture
def save(page, tmp_path):
    """Save the open page through a menu, then open that file with no network."""

    def save_and_open(menu="Share", button="Save as HTML", **boxes):
        page.get_by_text(menu, exact=True).click()
        for name, value in boxes.items():
            page.locator(f"#share [name={name}]").fill(value)
        with page.expect_download() as download:
            page.get_by_text(button).click()
        file = tmp_path / download.value.suggested_filename
        download.value.save_as(file)
        page.goto("about:blank")
        page.context.set_offline(True)
        page.goto(file.as_uri())

    return save_and_open


def picture(page):
    expect(page.locator(".picture-canvas[data-busy]")).to_have_count(0)
    return page.locator(".picture-canvas > canvas").first.screenshot()


def test_a_saved_search_steps_plays_jumps_and_zooms(page, save):
    trace = trace_of(POJ)
    page.goto(f"/search?start={POJ}&step=41")
    served = page.locator("#current").inner_text(), page.locator("#lists .cards").all_inner_texts()
    page.keyboard.press("ArrowLeft")
    save()
    expect_step(page, 40)
    page.keyboard.press("ArrowRight")
    expect_step(page, 41)
    assert (page.locator("#current").inner_text(), page.locator("#lists .cards").all_inner_texts()) == served
    page.keyboard.press("n")
    expect_step(page, trace.next_level(41))
    page.reload()
    expect_step(page, trace.next_level(41))
    fitted = picture(page)
    press(page, "Zoom in")
    expect(page).to_have_url(re.compile("camera="))
    assert picture(page) != fitted
    press(page, "Path")
    expect(page.locator("#optimal-strip .card")).to_have_count(20)
    page.get_by_label("Speed").select_option("300")
    press(page, "Play")
    expect_step(page, 315)
    expect(page.locator("#current")).to_contain_text("goal")


@pytest.mark.slow
def test_a_large_run_keeps_its_picture_beyond_the_steps_that_it_carries(page, save):
    page.goto(f"/search?start={HARDEST}&algorithm=bfs&step=5")
    save(first="90000", last="90020")
    expect(page.locator("#carried")).to_contain_text("steps 90,000 to 90,020")
    expect(page.locator("#visited-size")).to_have_text("90,000")
    before = picture(page)
    page.locator("#step").fill("3000")
    page.keyboard.press("Enter")
    expect(page.locator("#current")).to_contain_text("only the picture")
    expect(page.locator(".card")).to_have_count(0)
    assert picture(page) != before
    press(page, "Go to step 90,000")
    expect(page.locator("#visited-size")).to_have_text("90,000")


def test_files_in_frames_of_one_page_keep_their_own_steps(page):
    files = [search_file(trace_of(EASY, "spiral", run)) for run in ("bfs", "astar")]
    page.set_content(
        "".join(f'<iframe width=1000 height=640 srcdoc="{html.escape(f)}"></iframe>' for f in files)
    )
    bfs, astar = (page.frame_locator(f"iframe >> nth={index}") for index in range(2))
    bfs.get_by_label("Last step").click()
    astar.get_by_label("Step forward").click()
    expect(bfs.locator("#visited-size")).to_have_text("35")
    expect(astar.locator("#visited-size")).to_have_text("2")


def test_a_file_that_the_server_shows_runs_under_its_policy(page, intercept):
    headers = {"Content-Type": "text/html", "Content-Security-Policy": content_policy()}
    body = search_file(trace_of(EASY, "spiral"))
    intercept("**/shown", lambda route: route.fulfill(headers=headers, body=body))
    page.goto("/shown")
    page.keyboard.press("End")
    expect_step(page, 6)


def test_share_gives_a_link_and_a_frame_without_the_header(page):
    page.goto(f"/search?start={POJ}&step=7")
    page.keyboard.press("ArrowRight")
    expect_step(page, 8)
    page.get_by_text("Share", exact=True).click()
    press(page, "Copy link")
    assert clipboard(page) == page.url
    expect(page.locator("#notice")).to_be_empty()
    press(page, "Copy iframe")
    page.goto(html.unescape(re.fullmatch(r'<iframe src="([^"]+)".*></iframe>', clipboard(page))[1]))
    expect_step(page, 8)
    expect(page.locator("header")).to_have_count(0)
    expect(page.get_by_role("heading", level=1)).to_contain_text("A*")


def test_a_saved_comparison_races(page, save):
    page.goto(f"/compare?start={EASY}&goal=spiral&run=bfs&run=astar&run=idastar&step=4")
    save()
    expect(page.locator(".score b")).to_have_text(["4", "4", "4"])
    before = picture(page)
    page.get_by_label("Speed").select_option("30")
    page.keyboard.press("Space")
    expect(page.locator(".score b")).to_have_text(["35", "6", "6"])
    assert picture(page) != before


def test_runs_keep_their_own_names_and_pictures(page, tmp_path):
    traces = [trace_of(EASY, "spiral", run) for run in ("bfs", "astar")]
    file = tmp_path / "both.html"
    file.write_text(
        finish(comparison_file(traces, ["<i>Yours", "Right"], step=99, headline="Step 3 differs.")), "utf-8"
    )
    page.goto(file.as_uri())
    expect(page.locator(".run h2")).to_have_text(["<i>Yours", "Right"])
    expect(page.locator("#verdict b")).to_have_text("Step 3 differs.")
    batches = page.locator("[data-batch]").evaluate_all("all => all.map(each => each.dataset.batch)")
    assert [batch[:2] for batch in batches] == ["0:", "1:"]
    expect(page.locator(".picture-canvas[data-busy]")).to_have_count(0)


def test_a_saved_file_keeps_the_answer_hidden(page, save):
    page.goto(f"/search?start={POJ}&step=300&hide=1")
    save(first="290", last="999")
    expect(page.locator("#carried")).to_be_hidden()
    page.keyboard.press("p")
    page.keyboard.press("ArrowLeft")
    expect_step(page, 299)
    page.keyboard.press("h")
    expect(page.locator("#carried")).to_be_visible()
    page.keyboard.press("p")
    trace = trace_of(POJ)
    expect_step(page, trace.next_on_path(trace.summary.moves, 299))


def shown_after(page, actions, regions):
    """Press each key or button, or type each step, and note what the page shows after it."""
    shown = []
    for action in actions:
        if isinstance(action, int):
            page.locator("#step").fill(str(action))
            page.keyboard.press("Enter")
        elif action.startswith("key "):
            page.keyboard.press(action.removeprefix("key "))
        else:
            page.get_by_role("button", name=action).click()
        # A request for a frame waits its turn, so this one ends after the action's own.
        page.evaluate("() => document.body.player.refresh()")
        texts = page.locator(regions).all_text_contents()
        shown.append((action, page.locator("#step").input_value(), " ".join(" ".join(texts).split())))
    return shown


@pytest.mark.slow
def test_the_controls_of_a_saved_long_run_do_what_the_pages_do(page, save):
    address = f"/search?start={POJ}&algorithm=bfs&step=15000"
    actions = [
        "Step forward",
        "Step back",
        "key Shift+ArrowRight",
        "key PageUp",
        "Next depth",
        "Next on path",
    ]
    actions += ["Code", "Next line", "key p", "key Home", "key n", "key n", "key p", "Lists", "Last step"]
    regions = "#current, #lists .cards, #code-says"
    page.goto(address)
    settle(page)
    served = shown_after(page, actions, regions)
    page.goto(address)
    save("Export", "One HTML file")
    expect_step(page, 15000)
    assert shown_after(page, actions, regions) == served


@pytest.mark.slow
def test_a_saved_race_keeps_its_counts_and_results_at_every_step(page, save):
    address = f"/compare?start={POJ}&run=bfs&run=astar&step=15000"
    actions = ["First difference", 200, 315, 5000, 6000, 100, "Last step"]
    regions = ".score b, .score .finish"
    page.goto(address)
    settle(page)
    served = shown_after(page, actions, regions)
    page.goto(f"{address}&align=share")
    save(first="15000", last="15002")
    assert shown_after(page, actions, regions) == served
