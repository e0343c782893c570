"""Chip profiles: what differs between chips, held as data."""
