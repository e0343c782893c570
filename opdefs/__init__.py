"""Data only: built-in operators, chip profiles and cast routes."""
