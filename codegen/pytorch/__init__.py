"""The torch layout: a Python package whose operators launch their kernels directly."""
