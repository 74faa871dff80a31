"""Exported pictures, read back by readers that are not ours."""

import io
import shutil
import subprocess
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

from tests.support import EASY, HARDEST, POJ, settled, trace_of
from tilescope.searches.algorithms import ALGORITHMS
from tilescope.trace.frame import Paging

SVG = "{http://www.w3.org/2000/svg}"
FRONTIER, PATH = "#0f7fc9", "#0e7a47"


def export(client, form="tree", **query):
    return settled(lambda: client.get("/export", query_string={"start": POJ, "format": form} | query))


def named_nodes(response):
    return [node for node in ElementTree.fromstring(response.text).iter() if node.get("data-board")]


def share_of(image, colour):
    pixels = np.asarray(image.convert("RGB"), int)
    return (np.abs(pixels - ImageColor.getrgb(colour)).max(axis=2) < 24).mean()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_node_is_one_element_that_names_its_board(client, algorithm):
    trace = trace_of(POJ, run=f"{algorithm}:limit=100")
    for step in (0, trace.steps // 2, trace.steps):
        frame = trace.frame(step, Paging(length=128))
        nodes = named_nodes(export(client, algorithm=algorithm, limit=100, step=step))
        drawn = {
            state: Counter(node.get("data-board") for node in nodes if node.get("data-state") == state)
            for state in ("current", "visited", "frontier")
        }
        current = Counter([str(frame.node.board)] if step else [])
        assert drawn["current"] == current
        assert drawn["visited"] == Counter(str(node.board) for node in frame.visited.items) - current
        assert drawn["frontier"] == Counter(str(node.board) for node in frame.frontier.items)


def test_the_textbook_tree_is_boards_that_read_right_and_never_touch(client):
    nodes = named_nodes(export(client, start=EASY, goal="spiral", algorithm="bfs"))
    assert len(nodes) == 62
    boxes = [[float(node[0].get(name)) for name in ("x", "y", "width", "height")] for node in nodes]
    for node, (x, y, width, height) in zip(nodes, boxes, strict=True):
        digits = [text.text for text in node.iter(f"{SVG}text")][:8]
        assert digits == [tile for tile in node.get("data-board") if tile in "12345678"]
        touched = [box for box in boxes if abs(box[0] - x) < width and abs(box[1] - y) < height]
        assert len(touched) == 1 and width > 45


def test_a_large_svg_has_an_edge_for_every_node(client):
    root = ElementTree.fromstring(export(client, algorithm="bfs").text)
    frame = trace_of(POJ, run="bfs").frame(10**6)
    edges = [path.get("d") for path in root.iter(f"{SVG}path") if path.get("stroke") not in (PATH, "#ffffff")]
    assert "".join(edges).count("M") == frame.visited.size + frame.frontier.size - 1


@pytest.mark.parametrize("more", [{}, {"view": "space"}, {"algorithm": "dfs"}, {"colour": "f"}])
def test_a_png_is_of_print_size(client, more):
    image = Image.open(io.BytesIO(export(client, "png", limit=3000, **more).data))
    assert max(image.size) >= 2300 and round(image.info["dpi"][0]) == 300


def test_an_animation_has_a_frame_for_each_step_of_a_short_run(client):
    image = Image.open(io.BytesIO(export(client, "gif", start=EASY, goal="spiral").data))
    blank = [share_of(frame, "#ffffff") for frame in ImageSequence.Iterator(image)]
    assert len(blank) == 7 and blank[:6] == sorted(set(blank[:6]), reverse=True)


def test_a_prediction_is_exported_without_its_answers(client):
    response = export(client, step=9, predict=1)
    waiting = [node for node in named_nodes(response) if node.get("data-state") == "frontier"]
    assert waiting and not any("=" in text for node in waiting for text in node.itertext())
    assert PATH not in response.text and "=" in "".join(named_nodes(response)[0].itertext())
    assert PATH in export(client, step=9).text and PATH not in export(client, step=9, hide=1).text
    for form in ("map", "path", "csv", "lists", "html"):
        assert export(client, form, step=9, predict=1).status_code == 400


@pytest.mark.exhaustive
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("form", ["tree", "map"])
def test_libreoffice_keeps_the_colours(client, tmp_path, form):
    (tmp_path / "picture.svg").write_bytes(export(client, form, start=HARDEST, step=30).data)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "png", "picture.svg"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with Image.open(tmp_path / "picture.png") as image:
        assert share_of(image, FRONTIER) > 1e-4 < share_of(image, PATH) and share_of(image, "#000000") < 0.01
