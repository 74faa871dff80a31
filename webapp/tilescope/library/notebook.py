"""A saved page inside a notebook's cell."""

from base64 import b64encode
from html import escape
from io import BytesIO

HEIGHT, _PICTURE_WIDTH = 720, 1200
STEPS = 500
"""How many steps a cell tells in full, unless asked. Every cell's player is saved inside the notebook."""


def _side_by_side(pictures: list[bytes]) -> bytes:
    from PIL import Image

    images, file = [Image.open(BytesIO(picture)) for picture in pictures], BytesIO()
    width = _PICTURE_WIDTH // len(images)
    for image in images:
        image.thumbnail((width, HEIGHT))
    whole = Image.new("RGB", (_PICTURE_WIDTH, max(image.height for image in images)), "white")
    for index, image in enumerate(images):
        whole.paste(image, (index * width, 0))
    whole.quantize(64).save(file, "PNG")
    return file.getvalue()


class Player:
    """Shows as the player when it is a cell's last value. A frame keeps its scripts and styles to itself."""

    def __init__(self, page: str, pictures: list[bytes], title: str, height: int = HEIGHT) -> None:
        """The pictures stand in for the player wherever frames are taken out, as on GitHub."""
        self._page, self._png, self._title, self._height = page, _side_by_side(pictures), title, int(height)

    def _repr_html_(self) -> str:
        title, page = (
            escape(self._title),
            escape(self._page).replace("\n", "&#10;"),
        )  # One line, for Markdown.
        return (
            f'<div style="position: relative; height: {self._height}px">'
            f'<img src="data:image/png;base64,{b64encode(self._png).decode()}" alt="{title}" '
            'style="max-width: 90%; max-height: 90%; margin: 12px">'
            f'<iframe srcdoc="{page}" title="{title}" allow="fullscreen" '
            f'width="100%" height="{self._height}" '
            'style="position: absolute; inset: 0; border: 0; border-radius: 12px"></iframe></div>'
        )

    def _repr_png_(self) -> bytes:
        return self._png

    def __repr__(self) -> str:
        return f"<player: {self._title}>"


def carried(first: int | None, last: int | None, step: int, end: int) -> tuple[int | None, int | None]:
    """The range that was asked for, or else one that holds the opening step. The end is always there."""
    if first is not None or last is not None:
        return first, last
    first = 1 if step <= STEPS or step == end else step - STEPS // 2
    return first, first + STEPS - 1
