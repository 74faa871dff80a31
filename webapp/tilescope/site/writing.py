"""Writes the site: a shell page, its service worker, the runtime, and the pages that are ready at once."""

import json
import re
from collections.abc import Iterator
from hashlib import sha256
from html import unescape
from pathlib import Path
from urllib.parse import urldefrag, urljoin

from tilescope.runtime.packing import runtime_files
from tilescope.site.requests import Reply, ask
from tilescope.views.app import create_app
from tilescope.views.common.assets import MANUAL, STATIC
from tilescope.views.common.markup import templates
from tilescope.views.guide.site_folder import write_files

_READY = re.compile(r"learn(/.*)?|bundle\?.*")
"""Beside the home page, these are answered from files, so that they show while Python starts."""


def _ready_pages() -> Iterator[tuple[str, Reply]]:
    """Yield the home page and the lessons, with their figures, styles and scripts."""
    app, addresses = create_app(), [""]
    for address in addresses:  # The list grows as links are found.
        reply = ask(app, "GET", address)
        yield address, reply
        for link in re.findall(r'(?:href|src)="([^"]*)"', reply.body.decode()):
            linked = urldefrag(urljoin(f"/{address}", unescape(link))).url.removeprefix("/")
            if _READY.fullmatch(linked) and linked not in addresses:
                addresses.append(linked)


def write_site(folder: Path) -> None:
    files = {"index.html": templates().get_template("site/shell.html").render().encode()}
    files |= {f"app/runtime/{name}": data for name, data in runtime_files(precompile=True).items()}
    for path in STATIC.rglob("*.*"):
        files[f"app/static/{path.relative_to(STATIC).as_posix()}"] = path.read_bytes()
    for path in MANUAL.iterdir():
        if path.suffix != ".md":
            files[f"app/manual/{path.name}"] = path.read_bytes()
    pages = {}
    for number, (address, reply) in enumerate(_ready_pages()):
        name = f"ready/{number}.txt"
        files[name] = reply.body
        pages[f"app/{address}"] = {"file": name, "headers": reply.headers}
    # With every file's checksum in it, this script changes whenever the site does. Browsers notice that.
    checksums = {name: sha256(data).hexdigest()[:16] for name, data in files.items()}
    site = json.dumps({"checksums": checksums, "pages": pages})
    script = (STATIC / "js/site/service-worker.js").read_text("utf-8")
    files["service-worker.js"] = f"const SITE = {site};\n{script}".encode()
    write_files(folder, files)
