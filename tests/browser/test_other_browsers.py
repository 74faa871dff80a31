"""Smoke tests in WebKit and Firefox, where Debian's `webkit2gtk-driver`, `xvfb` and `firefox-esr` are."""

import shutil
import sys

import pytest
from flask import Response

from tests.browser import drivers
from tests.browser.drivers import END, HOME, LEFT, RIGHT
from tests.browser.static_site import served_site
from tests.programs.homework import HEAP
from tests.servers import Server, until
from tests.support import EASY, HARDEST, ROOT, trace_of
from tilescope.views.app import create_app
from tilescope.views.export.offline_page import search_file

pytestmark = pytest.mark.slow

PROGRAMS = {"webkit": ["WebKitWebDriver", "xvfb-run"], "firefox": ["firefox-esr"]}
# WebDriver has no way to read the console, so each page first loads this.
WATCHER = """
const note = (fault) => (sessionStorage.faults = `${sessionStorage.faults ?? ""}${fault}\\n`);
addEventListener("error", (event) => note(event.message ?? event.target.outerHTML), true);
addEventListener("unhandledrejection", (event) => note(event.reason));
addEventListener("securitypolicyviolation", (event) => note(event.violatedDirective));
console.error = note;
"""
STEP = "Number(document.querySelector('#state data')?.value)"
STEP_IN_ADDRESS = "Number(new URLSearchParams(location.search).get('step'))"
START = "[...document.querySelectorAll('[name=start_cell]')].map((cell) => cell.value || 0).join('')"


def watched_app():
    app = create_app()
    app.add_url_rule("/watcher.js", "watcher", lambda: Response(WATCHER, mimetype="text/javascript"))

    @app.after_request
    def watch(response):
        if response.mimetype == "text/html":
            response.data = response.data.replace(b"<head>", b'<head><script src="/watcher.js"></script>')
        return response

    return app


@pytest.fixture(autouse=True)
def clean_console():
    """These tests need no Chromium."""


@pytest.fixture(autouse=True)
def act_only_on_ready_pages():
    """WebDriver itself waits for a page to load."""


@pytest.fixture(scope="module")
def site():
    command = [
        sys.executable,
        "-m",
        "waitress",
        "--listen=127.0.0.1:{port}",
        "--call",
        f"{__name__}:watched_app",
    ]
    with Server(command, cwd=ROOT) as server:
        yield server.url


@pytest.fixture(scope="module", params=PROGRAMS)
def launched(request, tmp_path_factory):
    if not all(map(shutil.which, PROGRAMS[request.param])):
        pytest.skip(f"{request.param} is not installed")
    with getattr(drivers, request.param)(tmp_path_factory.mktemp(request.param)) as browser:
        yield browser


def take_faults(tab):
    return tab.evaluate("[sessionStorage.faults, sessionStorage.clear()][0]")


@pytest.fixture
def tab(launched):
    yield launched
    assert not take_faults(launched)


def expect_step(tab, step):
    tab.expect(STEP, step)
    tab.expect(STEP_IN_ADDRESS, step)


def test_a_fault_would_be_noticed(tab, site):
    tab.goto(site)
    tab.evaluate("void document.head.append(Object.assign(document.createElement('script'), {src: 'no.js'}))")
    tab.expect("Boolean(sessionStorage.faults)", True)
    assert "no.js" in take_faults(tab)


def test_a_board_is_typed_over_another_and_searched(tab, site):
    tab.goto(site)
    for goal in ("#goal-blank-first", "#goal-blank-last"):
        tab.click(goal)
        tab.expect(f"document.querySelector('{goal}').ariaPressed", "true")
    tab.click("[name=start_cell]")
    tab.type("867254301")
    tab.expect(START, "867254301")
    tab.click("button[value=search]")
    tab.expect("document.querySelector('#summary')?.textContent.includes('31 moves, optimal')", True)


def test_keys_and_buttons_step(tab, site):
    tab.goto(f"{site}/search?start={EASY}&goal=spiral&algorithm=bfs&step=1")
    tab.click("[data-go=forward]")
    expect_step(tab, 2)
    for keys, step in ((RIGHT * 3, 5), (LEFT, 4), (END, 35), (HOME, 0)):
        tab.type(keys)
        expect_step(tab, step)


@pytest.mark.exhaustive
def test_a_long_playback_reaches_the_end_after_the_ration_of_addresses_is_spent(tab, site):
    tab.goto(f"{site}/search?start={HARDEST}&algorithm=astar&step=0")
    tab.evaluate("""(() => {
        const speed = document.getElementById("speed");
        speed.value = "all-5";
        speed.dispatchEvent(new Event("change", { bubbles: true }));
        try { for (let n = 0; n < 300; n++) history.replaceState(null, "", location.href); } catch {}
    })()""")
    tab.click("#play")
    expect_step(tab, 6745)


@pytest.mark.parametrize(
    "address", [f"compare?start={HARDEST}&step=50", "check", "experiment", "exercise?seed=1"]
)
def test_other_pages_load_and_fit(tab, site, address):
    tab.goto(f"{site}/{address}")
    tab.expect("document.documentElement.scrollWidth <= innerWidth && typeof htmx", "object")


def test_a_saved_file_steps_and_draws(launched, tmp_path):
    file = tmp_path / "search.html"
    file.write_text(search_file(trace_of(EASY, "spiral")), "utf-8")
    launched.goto(file.as_uri())
    launched.type(END)
    launched.expect(STEP, 6)
    launched.expect("document.querySelectorAll('.picture-canvas:not([data-busy])').length", 1)


@pytest.fixture(scope="module")
def static_site(tmp_path_factory):
    with served_site(tmp_path_factory.mktemp("site")) as server:
        yield server.url


def in_app(selector):
    return f"(frames.app?.document.querySelector('{selector}'))"


def shows(tab, selector, text):
    until(lambda: text in (tab.evaluate(f"{in_app(selector)}?.textContent") or ""), seconds=120)


def test_the_static_site_searches_steps_reloads_and_watches(launched, static_site):
    launched.goto(static_site)
    shows(launched, "h1", "Watch a search")
    launched.expect("typeof frames.app.htmx", "object")
    launched.evaluate(f"{in_app('button[value=search]')}.click()")
    shows(launched, "#summary", "8 moves, optimal")
    launched.expect(f"Boolean({in_app('.picture-canvas:not([data-busy])')})", True)
    launched.type(RIGHT * 2)
    launched.expect("location.hash.endsWith('step=3')", True)
    launched.evaluate("frames.app.isOld = true, location.reload()")
    until(lambda: launched.evaluate(f"!frames.app?.isOld && {in_app('#step')}?.value") == "3", seconds=120)

    launched.goto(f"{static_site}index.html#/watch")
    shows(launched, "#numbers", "1")
    launched.evaluate(f"{in_app('#source')}.value = arguments[0]", HEAP.replace("note(state)", "pass"))
    launched.evaluate(f"{in_app('#source')}.dispatchEvent(new Event('input')), {in_app('#run')}.click()")
    shows(launched, "#verdict", "Right")
