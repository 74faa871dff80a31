"""Runs the app on waitress for `tilescope serve`."""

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
"""A connection may hold open its socket, a file that is being sent, and a buffer on disk."""
_SPARE_FILES = 64
_FEWEST_CONNECTIONS = 8
_IDLE_SECONDS = 30
_UNSENT_BYTES = 256_000
"""A response waits for its client once this much of it is still unsent."""
_MOST_BODY_BYTES = 3 * limits.REQUEST_BODY.most
"""This is above the app's own limit, so that the app gets to refuse a large request and name that limit."""


class _ThreadForEachRequest(ThreadedTaskDispatcher):
    """This adds a thread whenever all are busy, since slow downloads could occupy any fixed number."""

    def add_task(self, task: Any) -> None:
        with self.lock:
            all_taken = self.active_count + len(self.queue) >= len(self.threads)
        if all_taken:
            self.set_thread_count(len(self.threads) + 1)
        super().add_task(task)


def _connection_limit() -> int:
    """Ask the system for more open files, and work out how many connections they allow."""
    if sys.platform == "win32":
        return _SELECT_CONNECTIONS
    import resource

    needed = _MOST_CONNECTIONS * _FILES_A_CONNECTION + _SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max((files - _SPARE_FILES) // _FILES_A_CONNECTION, _FEWEST_CONNECTIONS)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        return socket.create_server((host, port), family=family)
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot serve on {host} port {port}: {error}. Try another --port.") from None


def _name_in_address(host: str) -> str:
    if host in ("0.0.0.0", "::"):
        return socket.gethostname()
    return f"[{host}]" if ":" in host else host


def serve_app(
    host: str, port: int, open_browser: bool, pages: Mapping[str, str] = {}, first: str = ""
) -> None:
    """Serve until Ctrl-C. Print the addresses of `pages` by their titles, and open the page `first`."""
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
        max_request_body_size=_MOST_BODY_BYTES,
        ident="Tilescope",
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    address = f"http://{_name_in_address(host)}:{listener.getsockname()[1]}/"
    click.echo(f"Tilescope is at {address} (Ctrl-C stops it)")
    for title, page in pages.items():
        click.echo(f"{title}: {address}{page}")
    tune_for_serving()
    warm_in_background(partial(click.echo, err=True))
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address + first,), daemon=True).start()
    server.run()
