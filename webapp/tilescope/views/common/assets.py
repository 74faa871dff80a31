"""Where the templates and static files are, and how the static files are served."""

from functools import cache
from pathlib import Path

import xxhash
from flask import Flask, Response, request

_PACKAGE = Path(__file__).parents[2]
# A wheel holds these folders inside the package; a checkout holds them at its top.
_HOME = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1]
TEMPLATES, STATIC, MANUAL = _HOME / "templates", _HOME / "static", _HOME / "docs"
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def install(app: Flask) -> None:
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
    return f"static/{name}?v={xxhash.xxh32_hexdigest((STATIC / name).read_bytes())}"
