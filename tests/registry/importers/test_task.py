"""cann-bench tasks as operators."""

import csv
import io
import json

import pytest
import yaml

import opsmith
from support.codegen import declare
from support.declarations import mutations
from support.tasks import CASES, PROTO, write_task

IMPORTED = """\
op: PickRows
inputs:
  - {name: x, dtype: [float32, float16]}
  - {name: ids, dtype: int32}
  - {name: bias, dtype: float32, kind: optional}
outputs:
  - {name: y, dtype: x}
  - {name: best, dtype: int64}
attrs:
  dim: int
  gain: {type: float, default: 0.1}
  out_type: {type: str, default: null, of: y, selects: {float32: float32, float16: float16}}
chips: [ascend910b, ascend950]
"""


def test_ports_and_attributes_come_from_the_schema_and_rows_from_the_cases(cli, write, tmp_path):
    task = write_task(write)
    for source, out in [(task, tmp_path / "one"), (tmp_path, tmp_path / "all")]:
        assert cli("import", source, "-o", out).stdout.startswith("1 operator imported")
        assert opsmith.load(out)["PickRows"] == declare(IMPORTED)


@pytest.mark.parametrize("delimiter", ",;")
def test_the_csv_serves_where_there_is_no_yaml(write, delimiter):
    task = write_task(write)
    (task / "cases.yaml").unlink()
    columns = ["case_id", "input_shape", "dtype", "attrs", "value_range"]
    rows = [[json.dumps(case[key]) for key in columns] for case in yaml.safe_load(CASES)["cases"]]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([["用例"], columns, [], *rows])
    write("pick_rows/cases.csv", text.getvalue().encode("utf-8-sig"))
    assert opsmith.import_file(task) == [declare(IMPORTED)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[[8, 20], [8]]", "[[8, x], [8]]", r"cases.yaml:12:3: .* is no shape for 'x'"),
        ("[float16, int32]", "[flaot16, int32]", "cases.yaml:7:3: .*did you mean 'float16'"),
        ("int dim,", "int dim，", "proto.yaml:.* full-width comma"),
        ("int dim,", "Device dim,", "'dim' has the type device"),
    ],
)
def test_a_mistake_is_named_at_its_line(write, old, new, message):
    task = write_task(write, PROTO.replace(old, new), CASES.replace(old, new))
    with pytest.raises(opsmith.DefinitionError, match=message):
        opsmith.import_file(task)


def test_a_damaged_task_ends_in_a_result_or_an_opsmith_error(cli, write, tmp_path):
    for proto, cases in zip(mutations(PROTO, 15), mutations(CASES, 15), strict=True):
        for files in ((proto, CASES), (PROTO, cases)):
            result = cli("import", write_task(write, *files), "-o", tmp_path / "out", "--force")
            assert result.exit_code == 0 or "error: " in result.stderr
