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
    """After a connection's last reply, gunicorn stops its whole worker until the client hangs up.

    That is to read what the client may still send, so say when there can be nothing.
    """
    usual = "close" if request.environ["SERVER_PROTOCOL"] == "HTTP/1.0" else "keep-alive"
    is_last = request.headers.get("Connection", usual).lower() == "close"
    if is_last and request.method == "GET" and "gunicorn.socket" in request.environ:
        with suppress(OSError):
            request.environ["gunicorn.socket"].shutdown(socket.SHUT_RD)
