"""Finding and loading operators and chips."""
