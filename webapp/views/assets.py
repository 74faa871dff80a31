"""Where the templates and static files are."""

from functools import cache
from pathlib import Path

import xxhash

_PACKAGE = Path(__file__).parent.parent
# A wheel holds both folders inside the package; a checkout holds them beside it.
_HOME = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
TEMPLATES, STATIC = _HOME / "templates", _HOME / "static"


@cache
def static_address(name: str) -> str:
    """The address changes with the content, so browsers may keep a file for good."""
    return f"static/{name}?v={xxhash.xxh32_hexdigest((STATIC / name).read_bytes())}"


@cache
def picture_styles() -> tuple[str, str]:
    return (STATIC / "css/tokens.css").read_text("utf-8"), (STATIC / "css/pictures.css").read_text("utf-8")
