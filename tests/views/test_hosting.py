"""Host names, framing, media types and the limits of the system."""

import gzip
import mimetypes
import socket
import sys
from contextlib import ExitStack
from urllib.request import urlopen

import pytest

from tests.servers import Server
from tests.support import ROOT
from tilescope.errors import InputError
from tilescope.views.app import create_app
from tilescope.views.serving import guards


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("LOCALHOST.", 200),
        ("tiles.localhost", 200),
        ("[::1]:8000", 200),
        ("192.0.2.7", 200),
        ("given.example", 200),
        ("class_room:8000", 200),
        ("listed.example.", 200),
        ("xn--bcher-kva.example", 200),
        ("lab_pc", 200),
        ("lab_pc.local:8000", 200),
        ("lab_pc.school.example", 200),
        ("lab_pc.rebound.example", 400),
        ("localhost.rebound.example", 400),
        ("127.0.0.1.rebound.example", 400),
        ("rebound.example", 400),
        ("[oops", 400),
        ("", 400),
    ],
)
def test_only_known_host_names_are_answered(host, status, monkeypatch):
    monkeypatch.setenv("TILESCOPE_HOSTS", "class_room, https://Listed.example:8443/tiles/,bücher.example")
    monkeypatch.setattr(socket, "gethostname", lambda: "LAB_PC")
    monkeypatch.setattr(guards, "_full_name", lambda: "lab_pc.school.example")
    client = create_app(["given.example"]).test_client()
    assert client.get("/", environ_overrides={"HTTP_HOST": host}).status_code == status


@pytest.mark.parametrize(
    ("setting", "allowed"),
    [
        ("", "'none'"),
        ("https://Courses.example.edu/", "https://courses.example.edu"),
        (
            "self, https://*.example.edu http://localhost:4000",
            "'self' https://*.example.edu http://localhost:4000",
        ),
    ],
)
def test_only_listed_sites_may_frame_the_app(setting, allowed, monkeypatch):
    monkeypatch.setenv("TILESCOPE_FRAME_ANCESTORS", setting)
    policy = create_app().test_client().get("/").headers["Content-Security-Policy"]
    assert policy.split("; ")[-1] == f"frame-ancestors {allowed}"


@pytest.mark.parametrize(
    "setting", ["*", "https:", "https://a.example/course", "a.example;script-src", "https://*"]
)
def test_a_bad_framing_list_stops_the_start(setting, monkeypatch):
    monkeypatch.setenv("TILESCOPE_FRAME_ANCESTORS", setting)
    with pytest.raises(InputError, match="not a site"):
        create_app()


@pytest.mark.parametrize(
    ("name", "media_type"),
    [("js/page.js", "text/javascript"), ("css/base.css", "text/css"), ("icon.svg", "image/svg+xml")],
)
def test_the_system_does_not_choose_media_types(client, name, media_type, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_: ("text/plain", None))
    with client.get(f"/static/{name}") as response:
        assert response.mimetype == media_type


def test_a_bundle_is_static_files_in_order_and_nothing_else(client):
    names = ["css/tokens.css", "css/base.css"]
    bundle = client.get(f"/bundle?of={','.join(names)}")
    assert bundle.data == b"\n".join((ROOT / "static" / name).read_bytes() for name in names)
    assert bundle.mimetype == "text/css" and bundle.cache_control.max_age > 10**7
    for other in ("", "css/absent.css", "../README.md", "css/base.css,icon.svg"):
        assert client.get(f"/bundle?of={other}").status_code == 404


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
@pytest.mark.parametrize("hard", [256, 4096])
def test_a_low_limit_on_open_files_breaks_nothing(hard, tmp_path):
    """Under a hard limit the extra connections wait. Otherwise the server raises its own."""
    limited = f'ulimit -Sn 256 && ulimit -Hn {hard} && exec "$@"'
    with (
        (tmp_path / "log").open("w") as log,
        Server(["sh", "-c", limited, "sh", *Server().command], stderr=log) as server,
        ExitStack() as idle,
    ):
        for _ in range(300):
            idle.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        if hard == 256:
            idle.close()
        with urlopen(f"{server.url}/static/icon.svg", timeout=20) as response:
            assert response.status == 200
    assert "Too many open files" not in (tmp_path / "log").read_text()


def test_pages_are_compressed_for_other_machines_that_accept_it(client):
    def get(machine, accepted):
        return client.get("/", environ_base={"REMOTE_ADDR": machine}, headers={"Accept-Encoding": accepted})

    plain, packed = get("127.0.0.1", "gzip").data, get("192.0.2.7", "br, gzip")
    assert gzip.decompress(packed.data) == plain == get("192.0.2.7", "gzip;q=0").data
    assert packed.content_encoding == "gzip" and "Accept-Encoding" in packed.vary
    assert packed.content_length == len(packed.data) < len(plain) / 2
