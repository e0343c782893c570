"""Writing C++: spellings, expressions, templates and helper libraries."""
