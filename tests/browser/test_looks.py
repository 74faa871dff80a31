"""Every page, in both schemes and at every size."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import EASY, HARDEST, KORF_1, POJ, some, trace_of
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.trace.words import explain
from tilescope.views.common import asking

TEN = "/".join(",".join(str((10 * row + col + 1) % 100) for col in range(10)) for row in range(10))
SIZES = [(390, 844), (900, 720), (1024, 768), (1920, 1080), (1280, 720), (1366, 650)]
STEPPING = [
    f"/search?start={EASY}&goal=spiral&step=4",
    f"/search?start={HARDEST}&algorithm=bfs&step=90000&view=map",
    f"/search?start={HARDEST}&algorithm=idastar&step=9000&inspect={HARDEST}",
    "/search?start=1,5,2/4,0,8/7,6,3&preset=poj1077&step=12&view=lookup",
    f"/search?start={HARDEST}&preset=bfs-set&step=90000&view=lookup",
    f"/search?start={KORF_1}&goal=blank-first&algorithm=idastar&heuristic=pdb&step=30000",
    f"/search?start={EASY}&goal=spiral&predict=1&step=2&pick=2,0,3/1,8,4/7,6,5&f=5&f=6",
    f"/search?start={TEN}&goal={TEN.replace('99,0', '0,99')}&step=1",
    f"/search?start={HARDEST}&algorithm=greedy&step=40&tab=path",
    f"/search?start={POJ}&step=40&code=1&line=3",
    f"/search?start={HARDEST}&algorithm=idastar&step=9000&present=1&hide=1",
    f"/search?start={EASY}&goal=spiral&step=4&embed=1",
    f"/search?start={POJ}&algorithm=dfs&step=9&present=1&frontier=1",
    f"/search?start={POJ}&step=9&present=1&code=1&admits=1&line=4",
]
OTHERS = [
    "/",
    f"/?start={TEN}",
    "/search?start=1,2,3/4,5,6/7,7,0&weight=0",
    f"/search?start={EASY}",
    f"/compare?start={POJ}&step=200",
    f"/check?start={EASY}&goal=spiral&moves=ulruldr",
    f"/check?start={EASY}&goal=spiral&expansions=283164705%0A283164075",
    "/experiment?last=10",
    "/heuristics",
    "/exercise",
    "/homework",
    "/homework?seed=1&picks=1,3",
    f"/export?start={EASY}&goal=spiral&format=lists",
    "/nowhere",
]
PAGES = STEPPING + OTHERS
MAIN_PAGES = ["/", STEPPING[0], f"/compare?start={POJ}&step=200"]

# What must show whole, with no scrolling inside it.
CUT_OFF = """() => [...document.querySelectorAll("#current, #summary, #step, h1, .pager input, .side-head")]
    .filter((part) => part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 2)
    .map((part) => part.id || part.className)"""
TOO_SMALL = """() => [...document.querySelectorAll("button, summary, select, input, a.button, header a")]
    .filter((target) => target.checkVisibility({ visibilityProperty: true }))
    .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
    .map((target) => target.outerHTML.slice(0, 80))"""


def visit(page, address):
    page.goto(address)
    expect(page.locator("progress")).to_have_count(0)


def test_a_long_summary_fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, f"/search?start={HARDEST}")
    expect(page.locator("#summary")).to_contain_text("ties allow")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize(
    "address", some(PAGES, quick=MAIN_PAGES, slow=PAGES[::4]), ids=lambda address: address[:60]
)
def test_accessible_and_within_the_window(page, address):
    visit(page, address)
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if address in STEPPING:
            assert page.evaluate(CUT_OFF) == [], (width, height)
        if address in STEPPING and width > 390:
            assert page.evaluate("document.documentElement.scrollHeight") <= height
            assert page.locator(".work").evaluate("work => work.scrollHeight - work.clientHeight") <= 1
    page.evaluate("document.querySelectorAll('details:not(.menu)').forEach(fold => fold.open = true)")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        violations = Axe().run(page).response["violations"]
        grave = [
            (v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")
        ]
        assert grave == []


def test_a_phone_has_a_short_page_with_large_targets_that_a_swipe_scrolls(browser, base_url):
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
    with browser.new_context(base_url=base_url, **phone) as context:
        page = context.new_page()
        visit(page, f"/search?start={HARDEST}&algorithm=idastar&step=9000")
        assert page.evaluate("document.documentElement.scrollHeight") < 1400
        assert page.evaluate(TOO_SMALL) == []
        box = page.locator("#picture").bounding_box()
        touch = context.new_cdp_session(page)
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.7
        for kind, rise in [("touchStart", 0), *(("touchMove", rise) for rise in range(20, 200, 20))]:
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - rise}]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.wait_for_function("() => scrollY > 100")
        expect(page.get_by_label("Step forward")).to_be_in_viewport()


@pytest.mark.exhaustive
@pytest.mark.parametrize("run", [*ALGORITHMS, "astar:euclidean:weight=1.5", "astar:manhattan:cost=tile"])
def test_the_wordiest_step_of_each_method_fits(page, run):
    trace = trace_of(POJ, run=run)

    def words(step):
        frame = trace.frame(step)
        fates = [len(explain.fate_words(child)[1]) for child in frame.children]
        return len(explain.why_taken(frame, trace.options)) + 2 * max(fates, default=0)

    step = max([*range(1, min(trace.steps, 400)), trace.steps], key=words)
    for more in ({}, {"code": 1}, {"present": 1}):
        visit(page, "/" + asking.address("search", trace.puzzle, trace.options, step=step, **more))
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate(CUT_OFF) == [], (page.url, width)


@pytest.mark.parametrize("mode", ["", "&present=1"])
def test_a_phone_on_its_side_has_the_picture_and_the_player(page, mode):
    page.set_viewport_size({"width": 844, "height": 390})
    visit(page, f"/search?start={POJ}&step=40{mode}")
    assert page.locator(".picture-canvas").bounding_box()["height"] > 140
    expect(page.get_by_label("Step forward")).to_be_in_viewport()


def test_a_presented_race_of_four_shows_its_scores_whole(page):
    visit(page, f"/compare?start={POJ}&run=bfs&run=astar&run=idastar&run=dfs&step=99999&present=1")
    expect(page.locator(".finish")).to_have_count(4)
    assert page.locator(".score").evaluate_all("all => all.every(one => one.scrollWidth <= one.clientWidth)")
