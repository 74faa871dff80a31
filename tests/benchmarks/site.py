"""The static site in Chromium, from a plain file server on loopback."""

import shutil
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.benchmarks.measuring import percentile, query, relabelled, remark, report, timed
from tests.browser.static_site import APP_FRAME, SUBFOLDER, served_site
from tests.programs.homework import HEAP
from tests.support import HARDEST, POJ, puzzle_of

DRAWN = """(start) => {
    const page = frames.app?.document;
    return frames.app?.location.search.includes(start)
        && page.querySelector(".picture-canvas:not([data-busy])")
        && !page.querySelector("#state [data-pending]");
}"""
STEP = """(step) => new Promise(async (done) => {
    // The player rests after a long jump, and that is no part of the next step's time.
    await new Promise((rested) => setTimeout(rested, Player.RUSHING_GAP_MS));
    const began = performance.now();
    document.addEventListener("tilescope:frame", () => done((performance.now() - began) / 1000));
    document.querySelector("[data-stage]").player.seek(() => step);
})"""


def _show(page, site, puzzle, algorithm):
    page.goto(f"{site}index.html#/search?{query(puzzle, algorithm=algorithm, step=1).replace('%2C', ',')}")
    page.wait_for_function(DRAWN, arg=str(puzzle.start).partition("/")[0], timeout=120_000)


def _first_visit(browser, site):
    with browser.new_context() as context:
        page = context.new_page()
        return timed(lambda: _show(page, site, puzzle_of(POJ), "astar"))


def _steps(page, work, steps):
    times = [page.frame("app").evaluate(STEP, step) for step in steps]
    report(f"{work}: the median", median(times), "33 ms")
    report(f"{work}: p95", percentile(times), "33 ms")


def _watch(page, site):
    page.goto(f"{site}index.html#/watch")
    app = page.frame_locator(APP_FRAME)
    app.locator("#source").fill(HEAP.replace("note(state)", "pass"))
    page.wait_for_timeout(5000)  # As long as a student takes to find their file.
    app.locator("#run").click()
    report("`/watch` a right A*: its verdict", timed(app.locator("#verdict").wait_for))
    report("Its test on 23 boards, after that", timed(app.locator("#tests").wait_for))


def run():
    with TemporaryDirectory() as folder, served_site(Path(folder)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        visits = [_first_visit(browser, server.url) for _ in range(3)]
        report("A first visit, until its search is drawn", median(visits), "25 Y")

        context, fetched, random = browser.new_context(), set(), Random(2)
        context.on(
            "request", lambda request: fetched.add(request.url.partition("?")[0].removeprefix(server.url))
        )
        page = context.new_page()
        _show(page, server.url, puzzle_of(POJ), "astar")
        files = [path for name in fetched if (path := Path(folder, SUBFOLDER, name)).is_file()]
        remark("It downloads", f"{sum(path.stat().st_size for path in files) / 1e6:.1f} MB", "12 MB")

        boards = [relabelled(puzzle_of(HARDEST), random) for _ in range(3)]
        searches = [timed(lambda board=board: _show(page, server.url, board, "bfs")) for board in boards]
        report("The 31-move BFS with its picture", median(searches), "10 Y")
        jumps = [random.randrange(2, 181_000) for _ in range(60)]
        _steps(page, "A jump to any step of it", jumps)
        _steps(page, "Its next step", range(jumps[-1] + 1, jumps[-1] + 61))
        _watch(page, server.url)
