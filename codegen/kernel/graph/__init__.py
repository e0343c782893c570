"""From the program of a row to stages: formulas, and the views that they load and store."""
