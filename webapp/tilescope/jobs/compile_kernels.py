"""The process that fills the kernel cache for a server. It ends when the server does."""

import os
import sys
import threading

# On Windows, importing NumPy hangs while another thread waits on standard input. So it comes first.
import numba  # noqa: F401

from tilescope.jobs.warm import warm_kernels


def _end_with_the_server() -> None:
    # Input closes however the server ends.
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    warm_kernels()
