"""Whole programs, which launch their kernels from a `main` of their own: `opsmith exec`."""
