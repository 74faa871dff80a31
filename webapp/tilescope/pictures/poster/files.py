"""Writes a tree as SVG, as PNG at print size, or as an animated GIF. Each is work that returns the bytes."""

import io
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from tilescope.export.formats import FileFormat
from tilescope.host import require_install
from tilescope.pictures.poster.drawing import Poster
from tilescope.pictures.poster.palette import Look
from tilescope.pictures.poster.pens import SvgPen
from tilescope.pictures.tree.sampling import overview
from tilescope.pictures.tree.tree import Tree
from tilescope.searches.arrays import Array
from tilescope.work import Progress, Work

if TYPE_CHECKING:
    from PIL.Image import Image

_MOST_IN_SVG, _MOST_IN_PNG, _MOST_IN_GIF = 400_000, 80_000, 20_000
"""Past this many nodes, a file has only one for each spot that its pixels can tell apart."""
_WIDEST_GIF_PAGE, _GIF_COLOURS = 1800, 128
_PRINT_PIXELS, _PRINT_DPI = (3300, 2400), 300
_SLIDE_PIXELS = (1280, 720)
_MOST_FRAMES = 60
_STEP_MS, _FRAME_MS, _LAST_FRAME_MS = 600, 100, 3000
"""An animation that shows every step is slower than one that skips some, and both rest at the end."""
_PAINTING_BYTES = 130_000_000
"""The pool is told that drawing needs this much memory."""


def _rows(tree: Tree, step: int, pixels: tuple[int, int], most: int) -> Array:
    """Choose the nodes to draw: all that exist at this step, or a sample if there are more than `most`."""
    made = np.flatnonzero((tree.nodes.born <= step) | tree.asked.space)
    return made if len(made) <= most else overview(tree.nodes, tree.layout, pixels, most, made).rows


def _painted(poster: Poster, step: int, pixels: tuple[int, int]) -> "Image":
    require_install("A PNG or GIF file", "format")
    from tilescope.pictures.poster.image_pen import ImagePen

    width, height = poster.page.width, poster.page.height
    pen = ImagePen(width, height, scale=min(pixels[0] / width, pixels[1] / height))
    poster.draw(pen, step)
    return pen.image()


def svg_file(tree: Tree, step: int, look: Look) -> Work[memoryview]:
    yield Progress("Drawing", nbytes=_PAINTING_BYTES)
    poster = Poster(tree, _rows(tree, step, _PRINT_PIXELS, _MOST_IN_SVG), step, look)
    pen = SvgPen(poster.page.width, poster.page.height, poster.title(step), look.colours["font"])
    poster.draw(pen, step)
    return memoryview(pen.document().encode())


def png_file(tree: Tree, step: int, look: Look, pixels: tuple[int, int] = _PRINT_PIXELS) -> Work[memoryview]:
    yield Progress("Drawing", nbytes=_PAINTING_BYTES)
    poster, file = Poster(tree, _rows(tree, step, pixels, _MOST_IN_PNG), step, look), io.BytesIO()
    _painted(poster, step, pixels).save(file, "PNG", dpi=(_PRINT_DPI, _PRINT_DPI))
    return memoryview(file.getvalue())


def slide_png_file(tree: Tree, step: int, look: Look) -> Work[memoryview]:
    return png_file(tree, step, look, _SLIDE_PIXELS)


def gif_file(tree: Tree, step: int, look: Look) -> Work[memoryview]:
    """Animate the search up to this step: every step of a short one, or evenly spaced steps of a long one."""
    poster = Poster(tree, _rows(tree, step, _SLIDE_PIXELS, _MOST_IN_GIF), step, look, widest=_WIDEST_GIF_PAGE)
    steps = np.unique(np.linspace(0, step, _MOST_FRAMES + 1).round().astype(np.int64)).tolist()
    last_frame = _painted(poster, step, _SLIDE_PIXELS)
    from PIL.Image import Dither, Quantize

    palette = last_frame.quantize(_GIF_COLOURS, Quantize.FASTOCTREE)
    frames: list[Image] = []
    for each in steps:
        yield Progress("Drawing", len(frames), total=len(steps), nbytes=_PAINTING_BYTES)
        frames.append(_painted(poster, each, _SLIDE_PIXELS).quantize(palette=palette, dither=Dither.NONE))
    times = [_STEP_MS if step <= _MOST_FRAMES else _FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS]
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=times, loop=0)
    return memoryview(file.getvalue())


TREE_FORMATS: dict[str, FileFormat[Callable[[Tree, int, Look], Work[memoryview]]]] = {
    "tree": FileFormat("Tree SVG", "svg", "image/svg+xml", svg_file),
    "png": FileFormat("Tree PNG", "png", "image/png", png_file),
    "gif": FileFormat("Animation GIF", "gif", "image/gif", gif_file),
}
