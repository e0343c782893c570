"""Shape inference in C++, printed from `compute:`."""
