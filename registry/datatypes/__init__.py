"""Dtypes and tensor formats, as tables."""
