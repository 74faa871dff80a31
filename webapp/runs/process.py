"""Settings of the whole process, for a server in which many threads share one interpreter."""

import ctypes
import gc
import platform
import sys

_SWITCH_SECONDS = 0.0005
_USUAL_GC_THRESHOLD = 700
_M_ARENA_MAX = -8


def tune_for_serving() -> None:
    """Call this once everything is imported, and before any thread starts."""
    # A page lets go of the GIL dozens of times, and a plain Python job would keep it for 5 ms each time.
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()
    gc.set_threshold(_USUAL_GC_THRESHOLD)
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each thread gets a heap of its own, and each heap keeps what its largest job freed.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
