"""Makes arrays for records. Large ones are mapped, as the allocator would keep their memory once freed."""

import mmap
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_LARGE_BYTES = 6 << 20
_HUGE_BYTES = 16 << 20
"""Below this, clearing huge pages costs an array that is filled in order more than they save."""


def prefer_huge_pages(mapping: mmap.mmap) -> mmap.mmap:
    with suppress(AttributeError, OSError):  # Only some systems have them.
        mapping.madvise(mmap.MADV_HUGEPAGE)
    return mapping


def _mapped(length: int, dtype: np.dtype[Any], huge: bool) -> Array:
    mapping = mmap.mmap(-1, length * dtype.itemsize, access=mmap.ACCESS_COPY)
    return np.frombuffer(prefer_huge_pages(mapping) if huge else mapping, dtype)


def zeros(length: int, dtype: np.dtype[Any]) -> Array:
    return np.zeros(length, dtype) if length * dtype.itemsize < _LARGE_BYTES else _mapped(length, dtype, True)


def regrown(array: Array, rows: int, used: int) -> Array:
    """Make an array of this many rows that begins with the rows in use."""
    length, nbytes = rows * array[:1].size, rows * array[:1].nbytes
    flat = (
        np.empty(length, array.dtype)
        if nbytes < _LARGE_BYTES
        else _mapped(length, array.dtype, nbytes > _HUGE_BYTES)
    )
    grown = flat.reshape(rows, *array.shape[1:])
    grown[:used].view(np.uint8)[:] = array[:used].view(np.uint8)  # Bytes copy far faster than fields.
    return grown


def trimmed(array: Array, used: int) -> Array:
    """Drop an array's spare rows, if those could hold much memory. A mapping's untouched rows hold none."""
    return regrown(array, used, used) if 3 * used < 2 * len(array) and array.nbytes < _LARGE_BYTES else array
