"""The example notebook runs, and its players work in its HTML export with no server."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support import ROOT


@pytest.mark.slow
def test_the_example_runs_and_its_export_plays(page, tmp_path):
    command = [sys.executable, "-m", "nbconvert", "--execute", "--to", "html", "--output-dir", tmp_path]
    # The export's own template would fetch these two from other hosts.
    command += [f"--HTMLExporter.{script}_url=data:," for script in ("require_js", "mathjax")]
    subprocess.run([*command, ROOT / "docs" / "example.ipynb"], check=True, capture_output=True)
    page.goto((tmp_path / "example.html").as_uri())
    search, race = (page.frame_locator("iframe").nth(index) for index in range(2))
    expect(search.locator("#why")).to_contain_text("it is the goal")
    search.get_by_role("button", name="Step back").click()
    expect(search.locator("#step")).to_have_value("34")
    expect(search.locator("#why")).not_to_contain_text("it is the goal")
    race.get_by_role("button", name="First step").click()
    expect(race.locator("#step")).to_have_value("0")
    expect(race.locator("canvas").first).to_be_visible()
    expect(search.locator("#step")).to_have_value("34")
