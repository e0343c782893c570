"""Stands in for torch_npu, with as much of its headers as the binding uses."""
