"""Defines the decorators that compile kernels."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from tilescope.searches.cache.numba_cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])

# Kernels never allocate. Leaving out numba's runtime also leaves out its reference counting.
_SHARED = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that Python calls. It lets other threads run."""
    compiled = numba.njit(function, nogil=True, **_SHARED)
    compiled._cache = KernelCache(function)
    return cast(F, compiled)


def inline(function: F) -> F:
    """Compile a function that only kernels call."""
    return cast(F, numba.njit(function, forceinline=True, no_cpython_wrapper=True, **_SHARED))
