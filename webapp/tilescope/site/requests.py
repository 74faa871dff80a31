"""Answers a browser's requests with no server between. static/js/site/python-worker.js calls this."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from flask import Flask, Response
from jinja2 import FileSystemBytecodeCache
from werkzeug.test import EnvironBuilder

from tilescope.host import PACKAGE
from tilescope.jobs.threadless_pool import ThreadlessPool
from tilescope.views.app import create_app
from tilescope.views.common.markup import templates


class Reply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: bytes


def ask(app: Flask, method: str, address: str, headers: Iterable[Any] = (), body: bytes = b"") -> Reply:
    """Put one request to the app. The address is relative to the app's root."""
    request = EnvironBuilder(f"/{address}", method=method, headers=dict(headers), data=body)
    response = Response.from_app(app, request.get_environ(), buffered=True)
    response.content_security_policy.frame_ancestors = None  # The shell shows every page in a frame.
    return Reply(response.status_code, response.headers.to_wsgi_list(), response.get_data())


class BrowserApp:
    def __init__(self, tell: Callable[[str], None], bytecode_folder: Path = PACKAGE) -> None:
        """`tell` hears of the progress of work that keeps a request waiting."""
        templates().bytecode_cache = FileSystemBytecodeCache(str(bytecode_folder))
        self.pool = ThreadlessPool(lambda progress: tell(str(progress)))
        self._app = create_app(pool=self.pool)

    def answer(self, method: str, address: str, headers: Iterable[Any], body: bytes) -> Reply:
        return ask(self._app, method, address, headers, bytes(body))
