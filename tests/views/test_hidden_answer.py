"""Every link, form and export of a hidden page keeps the view, and tells nothing of the answer."""

import io
import re
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

from tests.pictures.node_batches import NodeBatch
from tests.support import POJ, finished_page, settled, trace_of
from tilescope.searches.algorithms import ALGORITHMS

VIEW = {"hide": "1", "present": "1", "colour": "f", "speed": "30"}
PATH_GREEN = "#0e7a47"


class Ways(HTMLParser):
    """The addresses to which a page's links and GET forms lead."""

    def __init__(self, html):
        super().__init__()
        self.found, self._form = set(), None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "a" and "?" in given.get("href", ""):
            self.found.add(given["href"])
        elif tag == "form":
            self._form = (given["action"], []) if "data-own" in given else None
        elif self._form and tag == "input" and given.get("name"):
            self._form[1].append((given["name"], given.get("value", "")))
        elif self._form and tag == "button":
            pressed = [(given["name"], given["value"])] if "name" in given else []
            self.found.add(f"{self._form[0]}?{urlencode(self._form[1] + pressed)}")

    def handle_endtag(self, tag):
        self._form = None if tag == "form" else self._form


def fetch(client, address):
    with settled(lambda: client.get(f"/{address.removeprefix('./')}", follow_redirects=True)) as response:
        return response.status_code, response.mimetype, response.data


def assert_tells_nothing(address, kind, data, trace):
    if kind in ("image/png", "image/gif"):
        for frame in ImageSequence.Iterator(Image.open(io.BytesIO(data))):
            distances = np.abs(np.asarray(frame.convert("RGB"), int) - ImageColor.getrgb(PATH_GREEN))
            assert distances.sum(axis=2).min() > 12, address
    elif "format=html" in address:  # A file must hold the ending, so it opens with that out of sight.
        assert re.search(r"<body[^>]*hide=1[^>]*data-secret", data.decode(), re.DOTALL), address
    else:
        text, summary = data.decode(), trace.summary
        told = ["19 moves", "ullddrurdllurdruldr", 'data-optimum="1', PATH_GREEN, "True distance"]
        told += [f"{summary.steps:,}<", f'"{summary.steps}"'] if 100 < summary.steps < 1000 else []
        text = text.replace("19 moves, the sample of POJ", "")
        assert [words for words in told if words in text] == [], address


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_hidden_search_leads_only_to_hidden_pages(client, algorithm):
    trace = trace_of(POJ, run=f"{algorithm}:limit=1000")
    query = {"start": POJ, "algorithm": algorithm, "limit": 1000, "step": 1, "inspect": "123456780"} | VIEW
    first = f"search?{urlencode(query)}"
    ways = Ways(fetch(client, first)[2].decode()).found
    assert len(ways) > 20
    shared = [
        way for way in ways if algorithm == "astar" or not re.search("example|preset|=html|=png|compare", way)
    ]
    for address in [first, f"{first}&view=map&tab=path", *shared]:
        assert VIEW.items() <= dict(parse_qsl(urlsplit(address).query)).items(), address
        status, kind, data = fetch(client, address)
        assert status == (400 if "format=path" in address else 200), address
        assert_tells_nothing(address, kind, data, trace)
    assert not NodeBatch(fetch(client, f"picture?{urlencode(query)}")[2]).onPath.any()


def test_a_hidden_comparison_leads_only_to_hidden_pages(client):
    first = f"compare?start={POJ}&run=astar&run=idastar&run=rbfs&step=2&align=share&{urlencode(VIEW)}"
    ways = Ways(finished_page(client, f"/{first}").text).found
    assert len(ways) > 10
    for address in [first, f"{first}&view=map", *ways]:
        assert (VIEW | {"align": "share"}).items() <= dict(parse_qsl(urlsplit(address).query)).items()
        assert_tells_nothing(address, *fetch(client, address)[1:], trace_of(POJ, run="idastar"))


def test_the_last_step_shows_the_answer(client):
    page = client.get(f"/search?start={POJ}&hide=1&jump=end").text
    assert "19 moves, optimal" in page and 'data-steps="315"' in page


def test_the_form_can_hide_the_answer_before_it_is_ever_shown(client):
    assert "hide=1" in client.post("/", data={"action": "search", "hide": "1"}).location


@pytest.mark.parametrize(
    "form", ["csv", "jsonl", "dot", "lists", "markdown", "html", "html&run=bfs&run=astar"]
)
@pytest.mark.parametrize("steps", ["first=99999", "first=4&last=2", "first=300&last=99999"])
def test_no_refusal_of_a_range_tells_how_long_the_run_is(client, form, steps):
    """Two runs of different lengths get the same words."""
    asked = f"export?start={POJ}&algorithm=bfs&hide=1&step=5&format={form}&{steps}"
    status, _, refusal = fetch(client, asked)
    assert status == 400
    assert refusal == fetch(client, f"{asked}&limit=5000")[2]


def test_the_form_of_a_hidden_puzzle_leads_to_a_hidden_race(client):
    for asked, is_hidden in [("/?hide=1", True), ("/", False)]:
        races = [way for way in Ways(client.get(asked).text).found if way.startswith("compare")]
        assert ["hide=1" in race for race in races] == [is_hidden]
