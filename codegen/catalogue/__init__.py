"""The static site that `opsmith docs` writes."""
