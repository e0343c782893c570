"""What a project needs for trying its operators: a golden, test cases and an example call."""
