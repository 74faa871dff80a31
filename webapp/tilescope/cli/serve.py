"""`tilescope serve`."""

import logging
import socket
import sys
import threading
import webbrowser
from collections.abc import Mapping
from functools import partial
from typing import Any

import click
from waitress.server import create_server
from waitress.task import ThreadedTaskDispatcher

from tilescope import limits
from tilescope.errors import InputError
from tilescope.jobs.process import tune_for_serving
from tilescope.jobs.warm import warm_in_background
from tilescope.views.app import create_app

_MOST_CONNECTIONS = 900
_SELECT_CONNECTIONS = 500
"""Windows has only `select`, which watches at most 512 sockets."""
_FILES_A_CONNECTION = 3
"""Its socket, a file that it is sent, and a buffer on disk."""
_SPARE_FILES = 64
_IDLE_SECONDS = 30
_UNSENT_BYTES = 256_000


class _ThreadForEachRequest(ThreadedTaskDispatcher):
    """A slow download keeps its thread, so any fixed number of threads could all be taken."""

    def add_task(self, task: Any) -> None:
        with self.lock:
            all_taken = self.active_count + len(self.queue) >= len(self.threads)
        if all_taken:
            self.set_thread_count(len(self.threads) + 1)
        super().add_task(task)


def _connection_limit() -> int:
    """As many as the system allows, after asking it for more open files."""
    if sys.platform == "win32":
        return _SELECT_CONNECTIONS
    import resource

    needed = _MOST_CONNECTIONS * _FILES_A_CONNECTION + _SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max((files - _SPARE_FILES) // _FILES_A_CONNECTION, 8)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        return socket.create_server((host, port), family=family)
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot serve on {host} port {port}: {error}. Try another --port.") from None


def serve_app(
    host: str, port: int, open_browser: bool, pages: Mapping[str, str] = {}, first: str = ""
) -> None:
    """`pages` are listed by their titles, and the browser opens on `first`."""
    app, listener = create_app([host]), _listen(host, port)
    server = create_server(
        app,
        sockets=[listener],
        _dispatcher=_ThreadForEachRequest(),
        connection_limit=_connection_limit(),
        channel_timeout=_IDLE_SECONDS,
        outbuf_high_watermark=_UNSENT_BYTES,
        asyncore_use_poll=True,
        channel_request_lookahead=1,  # Only by reading on does it see that a client has left.
        # Above the app's own limits, so that the app gets to name them.
        max_request_body_size=3 * limits.REQUEST_BODY.most,
        ident="Tilescope",
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{name}:{listener.getsockname()[1]}/"
    click.echo(f"Tilescope is at {address} (Ctrl-C stops it)")
    for title, page in pages.items():
        click.echo(f"{title}: {address}{page}")
    tune_for_serving()
    warm_in_background(partial(click.echo, err=True))
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address + first,), daemon=True).start()
    server.run()
