"""Runs one call of an operator on whole tensors."""
