"""Testing against a cann-bench task, by its own inputs, golden and accuracy rule."""
