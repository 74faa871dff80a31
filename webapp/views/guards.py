"""What every request must pass, and the headers that every response carries."""

import ipaddress
import socket
from collections.abc import Iterable

from flask import Flask, Response, abort, request

from webapp import limits

HOSTS_VARIABLE = "TILESCOPE_HOSTS"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'self'; object-src 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name.strip("[]"))
    except ValueError:
        return False
    return True


def install(app: Flask, hosts: Iterable[str]) -> None:
    names = {"localhost", *(host.strip().lower() for host in hosts)} - {""}
    if names & {"0.0.0.0", "::"}:
        names |= {socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}

    @app.before_request
    def check_request() -> None:
        # Only a name can be rebound to this server by another site, so numeric addresses all pass.
        host = request.host.lower()
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        if name not in names and not _is_address(name):
            abort(
                400,
                f"This server does not answer to that host name. Its owner can list it in {HOSTS_VARIABLE}.",
            )
        length = len(request.path) + len(request.query_string)
        if length > limits.ADDRESS.most:
            abort(414, limits.ADDRESS.refusal(length))
        if (request.content_length or 0) > limits.REQUEST_BODY.most:
            abort(413, limits.REQUEST_BODY.refusal(request.content_length or 0))

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        if request.endpoint != "static":
            response.headers["Vary"] = "HX-Request"
            response.headers["Cache-Control"] = "no-cache"
        return response
