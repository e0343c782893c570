"""Test cases for operators and kernels: making, reading, running and reporting them."""
