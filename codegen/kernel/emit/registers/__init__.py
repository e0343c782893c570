"""Formulas as loops over registers, on the chips whose profiles list the register API."""
