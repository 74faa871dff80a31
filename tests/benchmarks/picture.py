"""The speed of the picture in Chromium with no GPU."""

from random import Random
from statistics import median

from tests.benchmarks.in_browser import chromium_page, press_search
from tests.benchmarks.measuring import query, relabelled, remark, report
from tests.support import HARDEST, KORF_1, puzzle_of

TWO_MILLION = f"start={KORF_1}&goal=blank-first&algorithm=bfs&limit=1000000"
SECONDS = 3
# Notes the time of every paint that had a tree to show.
WATCH = """window.paints = [];
addEventListener("tilescope:drawn", ({ target }) => {
  if (target.group.pictures.every((picture) => picture.ready)) paints.push(performance.now());
}, true)"""
DATA_BYTES = """() => performance.getEntriesByType("resource")
  .filter((entry) => entry.name.includes("/picture?"))
  .reduce((sum, entry) => sum + entry.decodedBodySize, 0)"""
# Does something at every animation frame, as a hand would, and counts the paints.
RATE = """async ([action, seconds]) => {
  const canvas = document.querySelector(".picture-canvas > canvas");
  const slider = document.querySelector("#slider");
  const { x, y, width, height } = canvas.getBoundingClientRect();
  const mouse = (Kind, type, across, more) => canvas.dispatchEvent(new Kind(type, {
    bubbles: true, view: window, clientX: x + width / 2 + across, clientY: y + 0.6 * height, ...more,
  }));
  const act = {
    playing() {},
    scrubbing(time) {
      slider.value = slider.max * (0.6 + 0.4 * Math.sin(2 * time));
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    },
    zooming: (time) => mouse(WheelEvent, "wheel", 0, { deltaY: time < seconds / 2 ? -40 : 30 }),
    panning: (time) => mouse(MouseEvent, "mousemove", 300 * Math.sin(2 * time), { buttons: 1 }),
  }[action];
  if (action === "panning") mouse(MouseEvent, "mousedown", 0);
  const [began, before] = [performance.now(), paints.length];
  while (performance.now() < began + 1000 * seconds) {
    act((performance.now() - began) / 1000);
    await new Promise(requestAnimationFrame);
  }
  mouse(MouseEvent, "mouseup", 0);
  return (paints.length - before) / seconds;
}"""


def settle(page):
    page.wait_for_function("() => paints.length && !document.querySelector('[data-busy]')", timeout=120_000)


def _first_paint(page):
    settle(page)
    return page.evaluate("paints[0]") / 1000


def _rates(page, name, address, steps):
    for action in ("playing", "scrubbing", "zooming", "panning"):
        step = steps // 2 if action == "playing" else steps
        camera = "&camera=0.3,0.6,0,1" if action == "panning" else ""
        page.goto(f"/search?{address}&step={step}&speed=all-10{camera}")
        settle(page)
        if action == "playing":
            page.locator("#play").click()
        remark(
            f"The picture of {name}, {action}", f"{page.evaluate(RATE, [action, SECONDS]):.0f} frames/s", "55"
        )


def run():
    with chromium_page() as page:
        page.add_init_script(WATCH)
        random, times = Random(5), []
        for _ in range(7):
            page.goto(f"/?{query(relabelled(puzzle_of(HARDEST), random), algorithm='bfs')}")
            times.append(press_search(page) + _first_paint(page))
        report("From the button to the whole picture, 31-move BFS", median(times), "0.5 s")
        remark(
            "Picture data for its first view", f"{page.evaluate(DATA_BYTES) / 1e6:.2f} MB unzipped", "2 MB"
        )
        while page.request.get(f"/api/solve?{TWO_MILLION}").status != 200:
            pass
        page.goto(f"/search?{TWO_MILLION}&step=1000000")
        report("The whole picture of 2 million nodes, once searched", _first_paint(page), "1.5 s")
        remark(
            "Picture data for its first view", f"{page.evaluate(DATA_BYTES) / 1e6:.2f} MB unzipped", "2 MB"
        )
        _rates(page, "2 million nodes", TWO_MILLION, 1_000_000)
        _rates(page, "181,440 nodes", f"start={HARDEST}&algorithm=bfs", 181_439)
        page.goto(f"/compare?start={HARDEST}&step=6000&speed=3000")
        settle(page)
        page.locator("#play").click()
        remark("A race of three", f"{page.evaluate(RATE, ['playing', SECONDS]):.0f} frames/s", "30")
