"""Declare an Ascend operator once, generate its CANN project, and run it on a simulated chip."""
