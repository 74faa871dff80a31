"""Refuses requests that are too large or for an unknown host, and adds headers to every response."""

import ipaddress
import os
import re
import socket
from collections.abc import Iterable
from functools import cache
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

from tilescope import limits
from tilescope.errors import InputError

HOSTS_VARIABLE = "TILESCOPE_HOSTS"
FRAMING_VARIABLE = "TILESCOPE_FRAME_ANCESTORS"
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; object-src 'none'"
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # A page uses this to tell the app's own replies from a proxy's.
    "X-Tilescope": "1",
}
_SITE = re.compile(r"(https?://)?(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:([0-9]{1,5}|\*))?")


def _listed(variable: str) -> list[str]:
    return os.environ.get(variable, "").replace(",", " ").split()


def _frame_ancestors() -> str:
    """List the sites that may show the app in a frame, as the security policy wants them written."""
    sites = []
    for given in _listed(FRAMING_VARIABLE):
        site = given.lower().removesuffix("/")
        if site in ("self", "'self'"):
            sites.append("'self'")
        elif _SITE.fullmatch(site):
            sites.append(site)
        else:
            raise InputError(
                f"{FRAMING_VARIABLE} holds “{given}”, which is not a site. Write each without a path, "
                "as https://courses.example.edu or https://*.example.edu."
            )
    return " ".join(sites) or "'none'"


def _host_name(host: str) -> str | None:
    """Take the bare name out of a Host header or a whole address, spelt as a browser sends it."""
    try:
        name = urlsplit(host if "://" in host else f"//{host}").hostname or ""
        return name.removesuffix(".").encode("idna").decode() or None
    except ValueError:
        return None


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


@cache
def _full_name() -> str:
    """Look up this machine's full name. That can wait on the network, so it is done only when needed."""
    return socket.getfqdn().lower()


def _is_this_machine(name: str) -> bool:
    own = socket.gethostname().lower()
    short = own.partition(".")[0]
    if name in ("localhost", own, short, f"{short}.local") or name.endswith(".localhost"):
        return True
    return name.startswith(f"{short}.") and name == _full_name()


def install(app: Flask, hosts: Iterable[str]) -> None:
    names = {_host_name(host) for host in [*hosts, *_listed(HOSTS_VARIABLE)]}
    headers = {"Content-Security-Policy": f"{_POLICY}; frame-ancestors {_frame_ancestors()}"} | _HEADERS

    @app.before_request
    def check_request() -> None:
        # Flask's request.host would be empty for a name with an underscore.
        name = _host_name(request.headers.get("Host", "localhost"))
        # Only a name can be rebound to this server by another site, so numeric addresses all pass.
        if name is None or not (name in names or _is_address(name) or _is_this_machine(name)):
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
        for name, value in headers.items():
            response.headers.setdefault(name, value)
        if request.endpoint not in ("static", "bundle"):
            response.vary.add("HX-Request")
            response.headers.setdefault("Cache-Control", "no-cache")
        return response
