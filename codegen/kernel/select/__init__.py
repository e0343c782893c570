"""Instruction selection: from elementwise primitives to the calls that one chip has."""
