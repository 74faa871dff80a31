"""How kernels are compiled and cached."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import xxhash
from numpy.typing import NDArray

from webapp.search.cache_folder import cache_folder, writable

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])


def source_digest(*names: str) -> str:
    """A fingerprint of the named kernel files, or of them all."""
    files = [file for file in sorted(Path(__file__).parent.glob("*.py")) if not names or file.stem in names]
    return xxhash.xxh3_64_hexdigest(b"".join(file.read_bytes() for file in files))


# numba does not notice when a callee in another file changes, so each version of the sources gets a folder.
KERNEL_FOLDER = (
    cache_folder() / "kernels" / f"{sys.implementation.cache_tag}-{numba.__version__}-{source_digest()}"
)
CACHING = writable(KERNEL_FOLDER)

# Kernels never allocate. Leaving out numba's runtime also leaves out its reference counting.
_SHARED = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that Python calls. It lets other threads run."""
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(KERNEL_FOLDER)
    try:
        return cast(F, numba.njit(function, cache=CACHING, nogil=True, **_SHARED))
    finally:
        numba.config.CACHE_DIR = usual


def inline(function: F) -> F:
    """Compile a function that only kernels call."""
    return cast(F, numba.njit(function, forceinline=True, no_cpython_wrapper=True, **_SHARED))
