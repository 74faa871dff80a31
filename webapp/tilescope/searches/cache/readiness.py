"""Tells whether the kernels can be used without a wait."""

import threading

compiling = threading.Event()
"""This is set while they are being compiled in the background. Small searches then do without them."""
