"""What only the static site has: its shell, its cache, and Python in a worker."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.static_site import APP_FRAME, PATIENCE, SUBFOLDER, served_site
from tests.browser.steps import press
from tests.programs import homework
from tests.support import HARDEST

pytestmark = pytest.mark.slow
FIFTEEN = "14,13,15,7,11,12,9,5,6,0,2,1,4,8,10,3&goal=blank-first"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="module")
def site(folder):
    with served_site(folder) as server:
        yield server


@pytest.fixture
def page(browser, browser_context_args):
    """Each test is a first visit."""
    with browser.new_context(**browser_context_args) as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


def visit(page, site, address):
    page.goto(f"{site.url}index.html#{address}")
    return page.frame_locator(APP_FRAME)


def shows(locator, text):
    expect(locator).to_contain_text(text, timeout=PATIENCE)


def test_links_reload_and_back_keep_the_view(page, site):
    app = visit(page, site, "/")
    press(app, "Search")
    shows(app.locator("#summary"), "8 moves, optimal")
    app.locator("[data-go=forward]").click()
    expect(page).to_have_url(re.compile(r"index\.html#/search\?.*step=2$"))
    app.locator("#share summary").click()
    expect(app.locator("#share [readonly]").first).to_have_value(page.url)
    app.get_by_role("link", name="Compare").click()
    expect(page).to_have_url(re.compile(r"#/compare\?"))
    page.reload()
    expect(app.locator(".score")).to_have_count(3, timeout=PATIENCE)
    page.evaluate("history.back()")
    expect(app.locator("#step")).to_have_value("2", timeout=PATIENCE)
    expect(page).to_have_url(re.compile(r"#/search\?"))
    page.goto(f"{site.url}app/manual")
    expect(page).to_have_url(re.compile(r"index\.html#/manual$"))


def test_a_link_is_followed_though_the_page_on_show_writes_its_address_just_then(page, site):
    app = visit(page, site, "/search?start=123456078")
    shows(app.locator("#summary"), "2 moves, optimal")
    page.evaluate("""() => {
        location.hash = "/learn/bfs";
        frames[0].history.replaceState(null, "", frames[0].location.href);
    }""")
    expect(page).to_have_url(re.compile(r"#/learn/bfs$"))
    shows(app.locator("h1"), "Breadth-first")


def test_home_and_lessons_show_without_python(page, site, folder):
    packages = folder / SUBFOLDER / "app/runtime/packages.zip.gzip"
    hidden = shutil.move(packages, folder)
    try:
        app = visit(page, site, "/")
        shows(page.locator("#waiting"), "Python could not start")
        app.get_by_role("link", name="Take the lessons").click()
        app.get_by_role("link", name="Breadth-first search").click()
        expect(app.frame_locator("figure iframe >> nth=0").locator("#step")).to_be_attached()
    finally:
        shutil.move(hidden, packages)


def test_it_works_offline_until_a_new_version_replaces_it(page, tmp_path):
    with served_site(tmp_path) as server:
        app = visit(page, server, "/exercise?seed=1")
        shows(app.locator("h1").first, "xercise")
    page.reload()
    visit(page, server, f"/search?start={HARDEST}")
    shows(app.locator("#summary"), "31 moves, optimal")
    visit(page, server, "/learn/bfs")
    shows(app.locator("h1"), "Breadth-first")

    script, home = (tmp_path / SUBFOLDER / name for name in ("service-worker.js", "ready/0.txt"))
    home.write_bytes(home.read_bytes().replace(b"<h1>", b"<h1>Newer: "))
    script.write_text(script.read_text("utf-8").replace('"ready/0.txt": "', '"ready/0.txt": "new'), "utf-8")
    visit(page, server, "/")
    shows(app.locator("h1"), "Watch a search")
    with server:
        page.reload()
        shows(app.locator("h1"), "Newer")


def test_large_boards_go_as_far_as_plain_python_and_long_work_stops(page, site):
    app = visit(page, site, "/search?start=5,1,3,4,9,2,7,8,0,6,10,12,13,14,11,15")
    shows(app.locator("#summary"), "8 moves, optimal")
    visit(page, site, f"/search?start={FIFTEEN}&heuristic=pdb")
    shows(app.locator("main"), "needs compiled code")
    visit(page, site, f"/solution?start={FIFTEEN}")
    shows(app.locator("#verdict"), "between")
    visit(page, site, f"/export?start={HARDEST}&algorithm=bfs&format=jsonl")
    page.get_by_role("button", name="Stop").click()
    visit(page, site, "/search?start=123456078")
    shows(app.locator("#summary"), "2 moves, optimal")


def run(app, source):
    app.locator("#source").fill(source)
    press(app, "Run")


def test_a_program_is_mended_at_the_line_that_is_named(page, site):
    right = homework.HEAP.replace("note(state)", "pass")
    app = visit(page, site, "/watch")
    run(app, right.replace(" if t != 0", ""))
    shows(app.locator("#tests"), "counts the blank")
    shows(app.locator("#verdict .outcome:not(.good)"), "nearly always a bug")
    app.locator("#tests [data-start]").click()
    shows(app.locator("#verdict"), "estimate gives")
    app.locator("#verdict [data-line]").click()
    selected = "box => box.value.slice(box.selectionStart, box.selectionEnd)"
    assert app.locator("#source").evaluate(selected) == "def estimate(state):"
    shows(app.frame_locator("#search iframe").locator("main"), "is a mistake")
    run(app, right)
    shows(app.locator("#verdict"), "Right")
    shows(app.locator("#tests"), "23 of 23 boards pass")
    page.reload()
    expect(app.locator("#source")).to_have_value(right, timeout=PATIENCE)
    expect(app.locator("#stop")).to_be_hidden()


def test_a_notebook_with_numpy_and_input_runs(page, site):
    import nbformat

    reading = "START = tuple(np.array(input().split(), int).tolist())"
    code = re.sub(r"START = .*", reading, homework.HEAP.replace("note(state)", "pass"))
    cells = ["%matplotlib inline\nimport numpy as np\nnp.random.seed(1)", code]
    notebook = nbformat.writes(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells))))
    app = visit(page, site, "/watch")
    app.locator("#files").set_input_files({"name": "a.ipynb", "mimeType": "", "buffer": notebook.encode()})
    expect(app.locator("#source")).to_have_value(re.compile("def solve"), timeout=PATIENCE)
    press(app, "Run")
    shows(app.locator("#verdict"), "Right")


def test_a_program_reaches_neither_the_site_nor_its_cache_and_can_be_stopped(page, site):
    app = visit(page, site, "/watch")
    run(app, "while True:\n    try:\n        while True: pass\n    except: pass")
    shows(app.locator("#progress"), "Running")
    press(app, "Stop")
    shows(app.locator("#problem"), "Stopped")
    run(
        app,
        f"""import js
request = js.XMLHttpRequest.new()
request.open("GET", "{site.url}index.html", False)
for name, attempt in ("network", request.send), ("cache", lambda: js.caches.keys()):
    try:
        attempt()
    except Exception:
        print("no", name)
""",
    )
    shows(app.locator("#output pre"), "no network\nno cache")
