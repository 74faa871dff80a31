"""Compiled kernels on disk, and whether they are ready."""
