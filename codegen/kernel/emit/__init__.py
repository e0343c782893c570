"""From stages to C++: the formulas, the kernel around them, and the tiling function."""
