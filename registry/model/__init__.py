"""The frozen model of an operator."""
