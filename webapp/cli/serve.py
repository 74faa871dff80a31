"""`tilescope serve`."""

import gc
import logging
import socket
import threading
import webbrowser
from functools import partial

import click
from waitress.server import create_server

from webapp import limits
from webapp.errors import InputError
from webapp.runs.warm import announce_compiling, warm_kernels
from webapp.views.app import create_app

_THREADS = 8
_CONNECTIONS = 900
_USUAL_GC_THRESHOLD = 700


def serve_app(host: str, port: int, open_browser: bool) -> None:
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError) as error:
        raise InputError(f"Cannot serve on {host} port {port}: {error}. Try another --port.") from None
    announce_compiling(partial(click.echo, err=True))
    warm_kernels()
    server = create_server(
        create_app([host]),
        sockets=[listener],
        threads=_THREADS,
        connection_limit=_CONNECTIONS,
        asyncore_use_poll=True,
        # Above the app's own limits, so that the app gets to name them.
        max_request_body_size=10 * limits.REQUEST_BODY.most,
        ident="Tilescope",
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{name}:{listener.getsockname()[1]}/"
    click.echo(f"Tilescope is at {address} (Ctrl-C stops it)")
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    gc.freeze()
    gc.set_threshold(_USUAL_GC_THRESHOLD)
    server.run()
