"""A cann-bench task: its description, its cases, and the operator that they declare."""
