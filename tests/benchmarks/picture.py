"""Takes the README's picture."""

from tests.benchmarks.in_browser import chromium_page
from tests.support import ROOT

with chromium_page() as page:
    page.goto("/search?start=2,8,3/1,6,4/7,0,5&goal=spiral&step=5")
    page.screenshot(path=ROOT / "docs" / "tilescope.png")
