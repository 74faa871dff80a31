"""The app for gunicorn and other WSGI servers, with its kernels ready."""

import socket
from contextlib import suppress

from flask import request

from tilescope.jobs.process import tune_for_serving
from tilescope.jobs.warm import warm_kernels
from tilescope.views.app import create_app

warm_kernels()
app = create_app()
tune_for_serving()


@app.before_request
def expect_nothing_more() -> None:
    """Stop reading after a connection's last request, or gunicorn's worker would wait for the client."""
    usual = "close" if request.environ["SERVER_PROTOCOL"] == "HTTP/1.0" else "keep-alive"
    is_last = request.headers.get("Connection", usual).lower() == "close"
    if is_last and request.method == "GET" and "gunicorn.socket" in request.environ:
        with suppress(OSError):
            request.environ["gunicorn.socket"].shutdown(socket.SHUT_RD)
