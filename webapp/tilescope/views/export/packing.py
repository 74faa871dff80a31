"""Packs a page, its scripts and its frames into one file. static/js/player/saved-transport.js reads it."""

import gzip
import hashlib
import json
from base64 import b64encode
from collections import defaultdict
from functools import cache, partial
from typing import Any

from markupsafe import Markup

from tilescope.views.common import markup
from tilescope.views.common.assets import STATIC
from tilescope.views.common.view_state import ViewState


@cache
def _source(name: str) -> Markup:
    return Markup((STATIC / name).read_text("utf-8"))


def _zipped(data: bytes) -> str:
    return b64encode(gzip.compress(data, compresslevel=3, mtime=0)).decode()


@cache
def content_policy() -> str:
    """Write the policy for a saved file that is served: our scripts may run, and nothing is fetched."""
    sources = (_source(path.relative_to(STATIC).as_posix()) for path in sorted(STATIC.rglob("*.js")))
    digests = (b64encode(hashlib.sha256(source.encode()).digest()).decode() for source in sources)
    scripts = " ".join(f"'sha256-{digest}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {scripts}; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )


class SavedFile:
    """This collects the frames of one file. Templates know it as `saved`.

    A frame is made of parts, and a part of lines of HTML. Most lines, such as a board's card, are in many
    frames, and each is stored only once.
    """

    source = staticmethod(_source)

    def __init__(
        self, carried: range, state: ViewState, steps: int, jumps: dict[str, list[int]], **shared: Any
    ) -> None:
        self.carried, self.steps, self.jumps = carried, steps, jumps
        self.frame_steps = sorted({0, *carried, steps}.union(*jumps.values()))
        """Beside the carried steps, Home, End and every jump must have something to show."""
        self.files: dict[str, bytes] = {}
        self.shortfalls: list[str] = []
        """What its pictures lack, a sentence each."""
        opening = min(state.step, steps)
        self.state = state._replace(
            step=opening if opening in carried or opening in (0, steps) else carried.start
        )
        # A node stays in the lists for many steps.
        node_cards = partial(markup.node_cards, draw=cache(markup.node_card))
        self._shared = shared | {"saved": self, "state": self.state, "jumps": jumps, "node_cards": node_cards}
        self._lines: dict[str, int] = {}
        self._parts: list[list[int]] = []
        self._frames: dict[str, dict[int, list[int]]] = defaultdict(dict)
        self._stand_ins: dict[str, list[tuple[int, list[int]]]] = defaultdict(list)

    @property
    def is_partial(self) -> bool:
        return self.carried.start > 1 or self.carried.stop <= self.steps

    def render(self, template: str, **context: Any) -> str:
        return markup.templates().get_template(template).render(self._shared | context)

    def add_part(self, template: str, **context: Any) -> int:
        """Render a part of a frame and keep it. Give the number by which frames name it."""
        lines = self.render(template, **context).splitlines(keepends=True)
        self._parts.append([self._lines.setdefault(line, len(self._lines)) for line in lines])
        return len(self._parts) - 1

    def add_frame(self, tab: str, step: int, *parts: int) -> None:
        self._frames[tab][step] = list(parts)

    def add_stand_in(self, tab: str, since: int, part: int) -> None:
        """Give the frame for the steps from `since` on that have none. The reader fills in each `{step}`."""
        self._stand_ins[tab].append((since, [part]))

    @property
    def table(self) -> str:
        table = {
            "lines": list(self._lines),
            "parts": self._parts,
            "frames": self._frames,
            "standIns": self._stand_ins,
            "jumps": self.jumps,
            "files": {address: _zipped(data) for address, data in self.files.items()},
        }
        return _zipped(json.dumps(table, separators=(",", ":")).encode())
