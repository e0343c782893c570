"""For each anchor, the C++ of its stages: their lines in the kernel and in the tiling function."""
