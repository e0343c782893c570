import csv
import io
import json
import math

import numpy as np
import pytest

import opsmith
from opsmith.simulator.testing.case import Setup
from opsmith.simulator.testing.cells import read_cell
from opsmith.simulator.testing.golden import load_golden, unpacked
from opsmith.simulator.testing.plan import plan_file
from opsmith.simulator.testing.runner import CaseRunner
from opsmith.simulator.testing.ttk_file import read_rows
from support.declarations import mutations

TABLE = [
    ["testcase_name", "op_name", "input_shapes", "input_dtypes", "output_dtypes", "output_shapes", "attributes", "input_data_ranges", "is_enabled"],
    ["sum", "reduce_sum", "((2, 3), (1,))", "('fp16', 'int32')", "('float16',)", "((2,),)", "{'axes': [1], '#junk': 1}", "((-1, 1, nan), (None, None))", "True"],
    ["no_comma", "muls", "((2,3))", "('bfloat16')", "('bfloat16')", "ELEWISE", "{'value': 2}", "((-inf, float('inf')))", "1"],
    ["list", "concat_d", "[[[1], [2]]]", "(('int8', 'int8'),)", "('int8',)", "((3,),)", "{'concat_dim': 0}", "((1, 2), (5, 6))", ""],
    ["wider", "mat_mul_v3", "((2, 3), (3, 2), None, None)", "('float16',)", "('float32',)", "((2, 2),)", "{}", "", ""],
    ["off", "abs", "((0,),)", "('float',)", "('float',)", "((0,),)", "", "", "FALSE"],
]  # fmt: skip


def saved(table=TABLE, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(table)
    return text.getvalue()


def cases(path):
    found = plan_file(CaseRunner(Setup(), opsmith.load()), None, None, path)
    return [repr((it.name, it.inputs, it.attrs, it.out_dtypes, it.skip, it.error)) for it in found]


def test_rows_run_as_they_are_really_written(cli, write):
    found = json.loads(cli("test", "--cases", write("c.csv", saved()), "--json").stdout)
    assert [case["status"] for case in found["cases"]] == ["passed"] * 4 + ["skipped"]


def test_a_row_gives_values_ranges_and_output_dtypes(write):
    first, second, third, fourth, _ = plan_file(
        CaseRunner(Setup(), opsmith.load()), None, None, write("c.csv", saved())
    )
    assert (first.inputs[1].values, first.extra_attrs) == ((1,), {"#junk": 1})
    assert math.isnan(first.inputs[0].extras[0])
    assert (second.inputs[0].shape, second.inputs[0].low) == ((2, 3), -math.inf)
    assert [(it.shape, it.low) for it in third.inputs[0]] == [((1,), 1), ((2,), 5)]
    assert (fourth.inputs[2], fourth.out_dtypes[0].name) == (None, "float32")


SAVED_AS = {
    "semicolons": ("sep=;\n" + saved(delimiter=";")).encode("utf-8-sig"),
    "tabs": saved(delimiter="\t").encode("utf-16"),
    "title_and_blanks": saved([["用例", ""], [], *TABLE[:2], [""] * 9, *TABLE[2:]]).encode("gbk"),
    "all_quoted": saved(quoting=csv.QUOTE_ALL).encode(),
    "header_case": saved([[f" {it.upper()} " for it in TABLE[0]], *TABLE[1:]]).encode(),
    "columns_moved": saved([[*row[::-1], "", ""] for row in TABLE]).encode(),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_saved_by_a_spreadsheet_reads_as_the_clean_one(write, content):
    assert cases(write("saved.csv", content)) == cases(write("clean.csv", saved()))


def test_a_bad_row_fails_at_its_line_and_the_others_still_run(cli, write):
    path = write("c.csv", saved().replace("((2,3))", "((2，3))"))
    result = cli("test", "--cases", path)
    assert result.exit_code == 1
    assert f"{path}:3: input_shapes: cannot read" in result.stdout
    assert "full-width comma" in result.stdout
    assert "3 passed, 1 failed, 1 skipped" in result.stdout


def test_old_columns_leave_constants_out_and_an_nd_kernel_ignores_a_blocked_label(cli, write):
    header = [
        "op_name",
        "stc_inputs",
        "stc_input_dtypes",
        "stc_input_formats",
        "const_input_indexes",
        "other_runtime_params",
    ]
    row = [
        "broadcast_to",
        "((1, 1, 16, 16),)",
        "('int8',)",
        "('FRACTAL_NZ',)",
        "(1,)",
        "{'shape': [2, 1, 16, 16]}",
    ]
    assert (
        "1 passed, 0 failed" in cli("test", "--cases", write("c.csv", saved([header, row]))).stdout
    )


@pytest.mark.parametrize("cell", ["print(1)", "9**9**9", "().__class__", "(" * 999, "'a' * 99"])
def test_a_cell_is_never_evaluated(cell):
    with pytest.raises(opsmith.InputError):
        read_cell(cell)


def test_a_damaged_file_ends_in_results_or_an_opsmith_error(write):
    runner, outcomes = CaseRunner(Setup(max_elements=10_000), opsmith.load()), set()
    for text in mutations(saved(), 250):
        try:
            planned = plan_file(runner, None, None, write("c.csv", text))
            results = [runner.run(case) for case in planned]
            assert not any("internal error" in it.message for it in results), text
            outcomes |= {it.status for it in results}
        except opsmith.Error:
            outcomes.add("refused")
    assert outcomes == {"passed", "failed", "skipped", "refused"}


@pytest.mark.conformance
def test_every_vendor_file_parses(shared):
    paths = list((shared / "data/vendor/ttk").glob("*.csv"))
    assert len(paths) > 150
    for path in paths:
        for row in read_rows(path):
            assert not row.defect
            assert isinstance(row.value("input_shapes"), tuple | None)
            for column in ("input_dtypes", "attributes", "input_data_ranges", "output_shapes"):
                row.value(column)


@pytest.mark.parametrize("file", ["golden.py", "input.py", "inputs.py"])
def test_the_function_that_makes_inputs_is_found_in_or_beside_the_golden(write, file):
    golden = "def golden(x):\n    return x\n"
    path = write("golden.py", golden)
    write(file, golden + "__input__ = {'kernel': {'abs': 'made'}}\nmade = lambda x: [x + 1]\n")
    assert load_golden(path, "Abs").customize_inputs(1) == [2]


def test_a_golden_may_return_a_mask_packed():
    bits = np.uint8([1, 0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 1, 1, 1, 0, 1]).reshape(2, 8)
    mask = opsmith.Tensor(bits, "uint1")
    assert np.array_equal(unpacked(np.packbits(bits, bitorder="little"), mask).storage, bits)
    assert unpacked(bits, mask) is bits
