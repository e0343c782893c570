import warnings

import pytest

import opsmith


@pytest.fixture
def imported(write):
    """Imports C++ text that defines one operator and has no trap."""

    def import_text(text, **options):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            (op,) = opsmith.import_file(write("demo/op_host/demo_def.cpp", text), **options)
        return op

    return import_text


@pytest.fixture
def refusal(write):
    """The problem that C++ text is refused with."""

    def refuse(text):
        with pytest.raises(opsmith.DefinitionError) as caught:
            opsmith.import_file(write("demo_def.cpp", text))
        return caught.value.problems[0]

    return refuse
