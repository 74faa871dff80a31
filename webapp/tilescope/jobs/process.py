"""Settings of the whole process, for a server in which many threads share one interpreter."""

import ctypes
import gc
import platform
import sys

_SWITCH_SECONDS = 0.0005
_GC_THRESHOLDS = 10_000, 10, 50
"""A full collection stops every page while it looks at every plain search's nodes, so it is made rare."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def tune_for_serving() -> None:
    """Call this once everything is imported, and before any thread starts."""
    # A page lets go of the GIL dozens of times, and a plain Python job would keep it for 5 ms each time.
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()
    gc.set_threshold(*_GC_THRESHOLDS)
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        # Otherwise each thread gets a heap of its own, and each heap keeps what its largest job freed.
        mallopt(_M_ARENA_MAX, 1)
        # One small search after another then uses the same memory, and does not wait for fresh pages.
        mallopt(_M_MMAP_THRESHOLD, 6 << 20)
        mallopt(_M_TRIM_THRESHOLD, 32 << 20)
