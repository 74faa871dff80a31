"""Keeps pattern tables on disk. Each is written whole or not at all, and checked whenever it is opened.

Open tables are mapped, and a process dies if a file that it has mapped is cut short.
So a file is never changed: it is only deleted or replaced, which leaves its mappings whole.
"""

import mmap
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
import xxhash

from tilescope.puzzle.board import Shape
from tilescope.searches.arrays import Array, prefer_huge_pages
from tilescope.searches.cache.folder import cache_folder, written_whole
from tilescope.searches.cache.kernel_files import source_digest
from tilescope.searches.patterns.builder import TableSpec

_DIGEST_BYTES = 16
# A table made by other code fails its check, and is built again.
_MAKER = source_digest("pattern_index", "pattern_build")


def table_folder() -> Path:
    return cache_folder() / "tables"


def _family(shape: Shape, tiles: int) -> str:
    return f"{shape.rows}x{shape.cols}-{tiles}tiles"


def table_path(spec: TableSpec) -> Path:
    return _path_in(table_folder(), spec)


@lru_cache(maxsize=256)
def _path_in(folder: Path, spec: TableSpec) -> Path:
    """Name a table's file. This is cached, because a batch looks at the files before every board."""
    return folder / f"{_family(spec.shape, spec.homes.bit_count())}-{spec.homes:x}-{spec.goal_block}.pdb"


def any_table(shape: Shape, tiles: int) -> bool:
    return any(table_folder().glob(f"{_family(shape, tiles)}-*.pdb"))


def table_files() -> list[Path]:
    return sorted(table_folder().glob("*.pdb"))


def clear_tables() -> int:
    """Delete every table, and return the bytes freed."""
    freed = 0
    for path in [*table_files(), *table_folder().glob("*.partial")]:
        with suppress(FileNotFoundError):  # A build may have just renamed it.
            size = path.stat().st_size
            path.unlink()
            freed += size
    return freed


def file_stamp(spec: TableSpec) -> tuple[int, ...] | None:
    """Give numbers that change whenever the file is touched. The first changes only if it is replaced."""
    try:
        status = table_path(spec).stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _digest(spec: TableSpec, bits: Array) -> bytes:
    digest = xxhash.xxh3_128(f"{_MAKER} {table_path(spec).name}".encode())
    digest.update(bits.data)
    return digest.digest()


def read_table(spec: TableSpec) -> Array | None:
    """Map the table into memory, or return None if it is absent, damaged or stale."""
    try:
        with table_path(spec).open("rb") as file:
            mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError):
        return None
    if len(mapping) != spec.nbytes + _DIGEST_BYTES:
        return None
    bits = np.frombuffer(prefer_huge_pages(mapping), np.uint8, spec.nbytes)
    return bits if _digest(spec, bits) == mapping[-_DIGEST_BYTES:] else None


def write_table(spec: TableSpec, bits: Array) -> None:
    """Write a table, whose lock the caller holds. No sync is needed, as a torn file fails its check."""
    with written_whole(table_path(spec)) as file:
        file.write(bits.data)
        file.write(_digest(spec, bits))
