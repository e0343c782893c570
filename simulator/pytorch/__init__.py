"""Operators in `torch.ops`, run on a simulated chip."""
