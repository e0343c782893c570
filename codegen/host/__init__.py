"""An operator's host code: registration, inference and parser plugins."""
