"""Keeps compiled kernels on disk, and tells whether they are ready."""
