"""The primitives of convolutional networks, with their shape rules."""

from opsmith.registry.compute.primitive import table

PRIMITIVES = table()
