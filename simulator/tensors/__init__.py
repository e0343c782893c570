"""Tensors: their layouts, their files, and conversions between dtypes."""
