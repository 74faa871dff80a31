"""Finds the folder in which compiled kernels and pattern tables are kept between runs, and writes there."""

import os
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import BinaryIO

import platformdirs


def cache_folder() -> Path:
    return _folder(os.environ.get("TILESCOPE_CACHE"))


@cache
def _folder(chosen: str | None) -> Path:
    return Path(chosen or platformdirs.user_cache_dir("tilescope", False))


def writable(folder: Path) -> bool:
    """Create the folder if need be, and say whether a file can be written in it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


@contextmanager
def written_whole(path: Path) -> Iterator[BinaryIO]:
    """Open a new file, which takes this path's place only once all of it has been written."""
    partial = path.with_name(f"{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
