"""Stores compiled kernels in files that are written whole or not at all, and are checked when read.

numba's own cache trusts its files, so one damaged file would stop every later run.
"""

import os
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import xxhash

from tilescope.searches.cache.folder import cache_folder, written_whole

UNUSED_SECONDS = 7 * 24 * 3600
_DIGEST_BYTES = 16
_SOURCES = Path(__file__).parents[1] / "kernels"

before_compiling: list[Callable[[], None]] = []
"""Each is called whenever a kernel is not in the cache."""


def source_digest(*names: str) -> str:
    """Hash the source of the named kernel files, or of them all if none is named."""
    files = [file for file in sorted(_SOURCES.glob("*.py")) if not names or file.stem in names]
    return xxhash.xxh3_64_hexdigest(b"".join(file.read_bytes() for file in files))


@cache
def kernel_folder(compiler_version: str) -> Path:
    """Give the folder for this version of the kernels, and delete those of versions long unused.

    A kernel holds code from other kernel files, so a change to any of them makes a new version.
    """
    version = f"{sys.implementation.cache_tag}-{compiler_version}-{source_digest()}"
    folder = cache_folder() / "kernels" / version
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        remove_unused(folder.parent)
    return folder


def remove_unused(versions: Path) -> None:
    """Delete the versions that have not run lately. One that is still running has its kernels in memory."""
    for folder in versions.iterdir():
        if folder.stat().st_mtime < time.time() - UNUSED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


def _digest(path: Path, content: bytes) -> bytes:
    return xxhash.xxh3_128_digest(path.name.encode() + content)


def read_checked(path: Path) -> bytes | None:
    """Read a file's content, or return None if the file is absent or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    content, digest = stored[:-_DIGEST_BYTES], stored[-_DIGEST_BYTES:]
    return content if digest == _digest(path, content) else None


def write_checked(path: Path, content: bytes) -> None:
    """Write the content with its checksum. A failure is ignored, as it only means compiling again."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(path) as file:
            file.write(content + _digest(path, content))
