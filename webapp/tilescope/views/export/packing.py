"""Packs a page, its scripts and its frames into one file. static/js/player/saved-transport.js reads it."""

import gzip
import hashlib
import json
import re
from base64 import b64encode
from collections import defaultdict
from functools import cache
from typing import Any

from flask import Flask
from jinja2 import Environment
from markupsafe import Markup

from tilescope.views.common import markup
from tilescope.views.common.assets import STATIC, TEMPLATES
from tilescope.views.common.view_state import ViewState

_PIECE_STARTS = re.compile(r"(?=<button|<hx-partial|\n)")


@cache
def _templates() -> Environment:
    app = Flask("tilescope", template_folder=TEMPLATES)
    markup.install(app)
    return app.jinja_env


@cache
def _source(name: str) -> Markup:
    return Markup((STATIC / name).read_text("utf-8"))


def _zipped(data: bytes) -> str:
    return b64encode(gzip.compress(data, mtime=0)).decode()


@cache
def content_policy() -> str:
    """For a saved file that the server shows: our own scripts may run, and nothing may be fetched."""
    sources = (_source(path.relative_to(STATIC).as_posix()) for path in sorted(STATIC.rglob("*.js")))
    digests = (b64encode(hashlib.sha256(source.encode()).digest()).decode() for source in sources)
    scripts = " ".join(f"'sha256-{digest}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {scripts}; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )


class SavedFile:
    """Templates know it as `saved`. Frames repeat one another, so each piece of them is kept once."""

    source = staticmethod(_source)

    def __init__(self, carried: range, state: ViewState, steps: int, **shared: Any) -> None:
        self.carried, self.steps = carried, steps
        self.jumps: dict[str, list[int]] = {}
        self.files: dict[str, bytes] = {}
        self.shortfalls: list[str] = []
        """What its pictures lack, a sentence each."""
        opening = min(state.step, steps)
        self.state = state._replace(step=opening if opening in self.frame_steps else carried.start)
        self._shared = shared | {"saved": self, "state": self.state}
        self._pieces: dict[str, int] = {}
        self._frames: dict[str, dict[str, list[int]]] = defaultdict(dict)

    @property
    def is_partial(self) -> bool:
        return self.carried.start > 1 or self.carried.stop <= self.steps

    @property
    def frame_steps(self) -> list[int]:
        """The first and the last step are always there, so that Home and End show something."""
        return sorted({0, *self.carried, self.steps})

    def render(self, template: str, **context: Any) -> str:
        return _templates().get_template(template).render(self._shared | context)

    def add_frame(self, tab: str, name: str, html: str) -> None:
        """`name` is a step, a step and a line such as "7.3", or "uncarried" for all other steps."""
        pieces = _PIECE_STARTS.split(html)
        self._frames[tab][name] = [self._pieces.setdefault(piece, len(self._pieces)) for piece in pieces]

    @property
    def table(self) -> str:
        table = {
            "pieces": list(self._pieces),
            "frames": self._frames,
            "jumps": self.jumps,
            "files": {address: _zipped(data) for address, data in self.files.items()},
        }
        return _zipped(json.dumps(table, separators=(",", ":")).encode())
