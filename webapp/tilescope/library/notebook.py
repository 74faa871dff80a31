"""Shows a saved page inside a notebook's cell."""

from base64 import b64encode
from html import escape
from io import BytesIO

HEIGHT, _PICTURE_WIDTH = 720, 1200
_COLOURS = 64
"""So few are enough for a tree, and they keep the notebook small."""
STEPS = 500
"""A cell tells this many steps in full unless asked, since every player is saved inside the notebook."""


def _side_by_side(pictures: list[bytes]) -> bytes:
    from PIL import Image

    images, file = [Image.open(BytesIO(picture)) for picture in pictures], BytesIO()
    width = _PICTURE_WIDTH // len(images)
    for image in images:
        image.thumbnail((width, HEIGHT))
    whole = Image.new("RGB", (_PICTURE_WIDTH, max(image.height for image in images)), "white")
    for index, image in enumerate(images):
        whole.paste(image, (index * width, 0))
    whole.quantize(_COLOURS).save(file, "PNG")
    return file.getvalue()


class Player:
    """This shows as the player when it is a cell's last value, in a frame that isolates its scripts."""

    def __init__(self, page: str, pictures: list[bytes], title: str, height: int = HEIGHT) -> None:
        """The pictures stand in for the player wherever frames are taken out, as on GitHub."""
        self._page, self._png, self._title, self._height = page, _side_by_side(pictures), title, int(height)

    def _repr_html_(self) -> str:
        title = escape(self._title)
        page = escape(self._page).replace("\n", "&#10;")  # Markdown needs it on one line.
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


def steps_in_full(first: int | None, last: int | None, step: int, end: int) -> tuple[int | None, int | None]:
    """Choose the steps that a cell tells in full: those asked for, or else some that include `step`.

    A page always has the last step, so a cell that opens there carries the first ones.
    """
    if first is not None or last is not None:
        return first, last
    first = 1 if step <= STEPS or step == end else step - STEPS // 2
    return first, first + STEPS - 1
