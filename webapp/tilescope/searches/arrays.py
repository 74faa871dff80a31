"""Makes arrays for records. Large ones are mapped, as the allocator would keep their memory once freed."""

import math
import mmap
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]

_LARGE_BYTES = 6 << 20
_HUGE_BYTES = 16 << 20
"""Below this, clearing huge pages costs an array that is filled in order more than they save."""


def prefer_huge_pages(mapping: mmap.mmap) -> mmap.mmap:
    with suppress(AttributeError, OSError):  # Only some systems have them.
        mapping.madvise(mmap.MADV_HUGEPAGE)
    return mapping


def _mapped(shape: tuple[int, ...], dtype: DTypeLike, nbytes: int, huge: bool) -> Array:
    mapping = mmap.mmap(-1, nbytes, access=mmap.ACCESS_COPY)
    return np.frombuffer(prefer_huge_pages(mapping) if huge else mapping, dtype).reshape(shape)


def zeros(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    nbytes = math.prod(shape) * np.dtype(dtype).itemsize
    return np.zeros(shape, dtype) if nbytes < _LARGE_BYTES else _mapped(shape, dtype, nbytes, huge=True)


def regrown(array: Array, rows: int, used: int) -> Array:
    """Make an array of this many rows that begins with the rows in use."""
    shape, nbytes = (rows, *array.shape[1:]), rows * array[:1].nbytes
    if nbytes < _LARGE_BYTES:
        grown = np.empty(shape, array.dtype)
    else:
        grown = _mapped(shape, array.dtype, nbytes, huge=nbytes > _HUGE_BYTES)
    grown[:used].view(np.uint8)[:] = array[:used].view(np.uint8)  # Bytes copy far faster than fields.
    return grown


def trimmed(array: Array, used: int) -> Array:
    """Drop an array's spare rows, if those could hold much memory. A mapping's untouched rows hold none."""
    is_a_third_spare = 3 * used < 2 * len(array)
    return regrown(array, used, used) if is_a_third_spare and array.nbytes < _LARGE_BYTES else array
