import csv

import pytest


@pytest.fixture
def table(shared):
    """Reads the rows of one of the reference tables."""

    def read(name):
        with (shared / "data" / "numerics" / name).open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    return read
