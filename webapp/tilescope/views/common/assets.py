"""Where the templates and static files are, and how the static files are served."""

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
        """A player needs forty files, and a browser takes a millisecond over each, even from its cache."""
        names = tuple(dict.fromkeys(request.args.get("of", "").split(",")))
        if not _static_names().issuperset(names):
            abort(404)
        response = Response(_joined(names), mimetype=_MEDIA_TYPES[Path(names[0]).suffix])
        response.cache_control.public, response.cache_control.max_age = True, KEPT_SECONDS
        return response

    @app.after_request
    def name_the_type(response: Response) -> Response:
        """Python asks the Windows registry, which may call a script plain text. Browsers then refuse it."""
        media_type = _MEDIA_TYPES.get(Path(request.path).suffix)
        if request.endpoint == "static" and media_type and response.status_code < 300:
            response.mimetype = media_type
        return response


@cache
def static_address(name: str) -> str:
    """The address changes with the content, so browsers may keep a file for good."""
    return f"static/{name}?v={crc32((STATIC / name).read_bytes()):08x}"


@cache
def bundle_address(*names: str) -> str:
    """Of these style sheets, or these scripts, as one file."""
    return f"bundle?of={','.join(names)}&v={crc32(_joined(names)):08x}"


@cache
def _static_names() -> set[str]:
    return {
        path.relative_to(STATIC).as_posix() for kind in ("css", "js") for path in STATIC.rglob(f"*.{kind}")
    }


def _joined(names: tuple[str, ...]) -> bytes:
    return b"\n".join((STATIC / name).read_bytes() for name in names)
