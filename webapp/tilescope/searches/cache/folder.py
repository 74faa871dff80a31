"""Finds the folder in which compiled kernels and pattern tables are kept between runs."""

import os
import tempfile
from functools import cache
from pathlib import Path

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
