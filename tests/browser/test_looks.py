"""Every page, in both schemes and at every size."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import EASY, HARDEST, KORF_1, POJ

TEN = "/".join(",".join(str((10 * row + col + 1) % 100) for col in range(10)) for row in range(10))
STEPPING = [
    f"/search?start={EASY}&goal=spiral&step=4",
    f"/search?start={HARDEST}&algorithm=bfs&step=90000&view=map",
    f"/search?start={HARDEST}&algorithm=idastar&step=9000&inspect={HARDEST}",
    "/search?start=1,5,2/4,0,8/7,6,3&preset=poj1077&step=12&view=lookup",
    f"/search?start={HARDEST}&preset=bfs-set&step=90000&view=lookup",
    f"/search?start={KORF_1}&goal=blank-first&algorithm=idastar&heuristic=pdb&step=30000",
    f"/search?start={EASY}&goal=spiral&predict=1&step=2&pick=2,0,3/1,8,4/7,6,5&f=5&f=6",
    f"/search?start={TEN}&goal={TEN.replace('99,0', '0,99')}&step=1",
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
    f"/export?start={EASY}&goal=spiral&format=lists",
    "/nowhere",
]


def visit(page, address):
    page.goto(address)
    expect(page.locator("progress")).to_have_count(0)


@pytest.mark.parametrize("address", STEPPING + OTHERS, ids=lambda address: address[:60])
def test_accessible_and_within_the_window(page, address):
    visit(page, address)
    for width, height in ((390, 844), (1920, 1080), (1366, 768)):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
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
