"""Operators and kernels, run on numpy."""
