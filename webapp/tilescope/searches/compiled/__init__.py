"""The Python that drives the search kernels."""
