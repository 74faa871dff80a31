"""Drives the search kernels from Python."""
