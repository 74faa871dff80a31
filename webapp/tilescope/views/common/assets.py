"""Locates the templates and static files, and serves the static files."""

from functools import cache
from pathlib import Path
from zlib import crc32

from flask import Flask, Response, abort, request

from tilescope.host import HOME

TEMPLATES, STATIC, MANUAL = HOME / "templates", HOME / "static", HOME / "docs"
KEPT_SECONDS = 365 * 24 * 3600
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def install(app: Flask) -> None:
    @app.get("/bundle")
    def bundle() -> Response:
        """Serve many files as one. A player needs forty, and each costs a millisecond even if cached."""
        names = tuple(dict.fromkeys(request.args.get("of", "").split(",")))
        if not _static_names().issuperset(names):
            abort(404)
        response = Response(_joined(names), mimetype=_MEDIA_TYPES[Path(names[0]).suffix])
        response.cache_control.public, response.cache_control.max_age = True, KEPT_SECONDS
        return response

    @app.after_request
    def name_the_type(response: Response) -> Response:
        """Correct a static file's type. The Windows registry may call a script plain text."""
        media_type = _MEDIA_TYPES.get(Path(request.path).suffix)
        if request.endpoint == "static" and media_type and response.status_code < 300:
            response.mimetype = media_type
        return response


@cache
def static_address(name: str) -> str:
    """Give a file an address that changes with its content, so that browsers may keep it for good."""
    return f"static/{name}?v={crc32((STATIC / name).read_bytes()):08x}"


@cache
def bundle_address(*names: str) -> str:
    """Give the address of these style sheets, or these scripts, joined into one file."""
    return f"bundle?of={','.join(names)}&v={crc32(_joined(names)):08x}"


@cache
def _static_names() -> set[str]:
    return {
        path.relative_to(STATIC).as_posix() for kind in ("css", "js") for path in STATIC.rglob(f"*.{kind}")
    }


def _joined(names: tuple[str, ...]) -> bytes:
    return b"\n".join((STATIC / name).read_bytes() for name in names)
