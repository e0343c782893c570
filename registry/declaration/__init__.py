"""From YAML to an operator or a chip profile."""
