"""From an operator to files."""
