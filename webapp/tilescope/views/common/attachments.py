"""Makes responses that a browser saves as files."""

from collections.abc import Iterable
from functools import cache

from flask import Response

from tilescope.export.tables import for_excel
from tilescope.pictures.charts.styles import Styles
from tilescope.pictures.charts.svg import Picture
from tilescope.views.common.assets import STATIC


def download(body: str | bytes | Iterable[str], name: str, media_type: str) -> Response:
    """Send the body as a file. `name` is not escaped, so it must never hold a user's text."""
    body = for_excel(body) if isinstance(body, str) and media_type == "text/csv" else body
    disposition = f'attachment; filename="tilescope-{name}"'
    return Response(body, mimetype=media_type, headers={"Content-Disposition": disposition})


@cache
def file_styles() -> Styles:
    """Load the styles for pictures that are saved as files, which cannot link to a style sheet."""
    return Styles("".join((STATIC / f"css/{name}.css").read_text("utf-8") for name in ("tokens", "pictures")))


def svg_download(picture: Picture, name: str) -> Response:
    return download(picture.standalone(file_styles()), f"{name}.svg", "image/svg+xml")
