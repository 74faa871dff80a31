"""No client's slowness holds up the others."""

import errno
import http.client
import socket
import sys
import weakref
from contextlib import ExitStack, closing

import pytest
from flask import Response

from tests.servers import Server, gunicorn_command, until
from tests.support import HARDEST
from tilescope.views.app import create_app
from tilescope.views.serving import downloads

LARGE = f"/export?start={HARDEST}&algorithm=bfs&format=jsonl"


class Search:
    def pieces(self):
        yield from (f"{number}×\n" for number in range(50))


WHOLE = "".join(Search().pieces()).encode()


@pytest.fixture
def streaming():
    """A client of an app that streams from a search, and a weak reference to each such search."""
    app, searches = create_app(), []

    @app.get("/stream")
    def stream():
        search = Search()
        searches.append(weakref.ref(search))
        return Response(search.pieces(), mimetype="text/csv")

    return app.test_client(), searches


def test_a_paused_download_frees_its_search_and_loses_nothing(streaming, monkeypatch):
    monkeypatch.setattr(downloads, "PATIENCE_SECONDS", 0)
    client, searches = streaming
    with client.get("/stream") as response:
        until(lambda: searches[0]() is None)
        assert response.data == WHOLE


def test_a_full_disk_breaks_a_download_off_rather_than_shorten_it(streaming, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(downloads, "PATIENCE_SECONDS", 0.2)
    monkeypatch.setattr(downloads.tempfile, "TemporaryFile", full)
    client, searches = streaming
    with client.get("/stream") as response, pytest.raises(OSError, match="No space"):
        until(lambda: searches[0]() is None)
        response.get_data()


def test_only_so_many_are_written_at_once(streaming, monkeypatch):
    monkeypatch.setattr(downloads, "PATIENCE_SECONDS", 600)
    client, _ = streaming
    with ExitStack() as open_ones:
        for _ in range(downloads.MOST_IN_THE_MAKING):
            assert open_ones.enter_context(client.get("/stream")).status_code == 200
        refused = client.get("/stream")
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
    assert client.get("/stream").data == WHOLE


def test_a_download_stops_in_the_midst_of_its_pauses_once_its_client_has_left():
    app, pauses = create_app(), []
    app.get("/page")(lambda: Response(iter(lambda: pauses.append(1) or "", None), mimetype="text/plain"))
    leaving = {"waitress.client_disconnected": lambda: len(pauses) >= 5}
    assert app.test_client().get("/page", environ_overrides=leaving).data == b""
    assert len(pauses) == 5


@pytest.mark.parametrize(("quiet", "sent"), [(0, "\n\n\n<p>"), (600, "\n<p>")])
def test_a_page_sends_an_empty_line_at_once_and_whenever_it_has_been_quiet(quiet, sent, monkeypatch):
    monkeypatch.setattr(downloads, "QUIET_SECONDS", quiet)
    app = create_app()
    app.get("/page")(lambda: Response(iter(["", "", "<p>"]), mimetype="text/html"))
    assert app.test_client().get("/page").text == sent


@pytest.mark.slow
@pytest.mark.parametrize("command", [None, gunicorn_command()], ids=["serve", "gunicorn"])
def test_pages_are_served_beside_paused_downloads_and_uploads(command):
    if command and sys.platform == "win32":
        pytest.skip("gunicorn does not run on Windows")
    with Server(command) as server, ExitStack() as paused:

        def ask(address):
            connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
            paused.enter_context(closing(connection)).request("GET", address)
            return paused.enter_context(connection.getresponse())

        for _ in range(12):
            until(lambda: ask(LARGE).status == 200)
            upload = paused.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            upload.sendall(b"POST /api/check HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nstart=")
        for _ in range(100):
            unread = paused.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            unread.sendall(b"GET /static/icon.svg HTTP/1.0\r\n\r\n")
        assert ask("/static/icon.svg").status == 200
        until(lambda: ask(f"{LARGE}&last=3").read().count(b'{"step"') == 3)
