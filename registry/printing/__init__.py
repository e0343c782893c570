"""A definition as YAML, as CANN's view of it, or as a summary."""
