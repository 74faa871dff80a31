"""Whether the kernels can be used without a wait."""

import threading

compiling = threading.Event()
"""Set while they are being compiled in the background. Small searches then do without them."""
