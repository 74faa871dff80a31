"""The main job in WebKit and Firefox, where those are installed."""

import pytest

from tests.browser import drivers
from tests.support import EASY, POJ, trace_of
from webapp.views.travel import search_file

SHOWN_STEP = "document.querySelector('#state data').value"


@pytest.fixture(scope="module", params=[drivers.webkit, drivers.firefox], ids=["webkit", "firefox"])
def other(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture(autouse=True)
def clean_console():
    """Chromium is not needed here."""


def test_many_keys_and_playback_reach_the_end(other, base_url):
    other.goto(f"{base_url}/search?start={POJ}&speed=300")
    other.wait_for("document.querySelector('#state data').dataset.steps === '315'")
    other.press(*["ArrowRight"] * 120)
    other.wait_for(f"{SHOWN_STEP} === '120' && location.search.endsWith('step=120')")
    other.press(" ")
    other.wait_for(f"{SHOWN_STEP} === '315' && location.search.endsWith('step=315')")
    assert "it is the goal" in other.evaluate("document.querySelector('#current').textContent")
    assert other.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(243, 242, 238)"


def test_a_saved_file_steps(other, tmp_path):
    file = tmp_path / "search.html"
    file.write_text(search_file(trace_of(EASY, "spiral")), "utf-8")
    other.goto(file.as_uri())
    other.press("End")
    other.wait_for(f"{SHOWN_STEP} === '6'")
    assert "it is the goal" in other.evaluate("document.querySelector('#current').textContent")
