"""A small task in cann-bench's form: chosen rows, scaled, and the places of the largest values."""

PROTO = """\
operator:
  name: PickRows
  attrs:
  - {name: gain, type: float, default: 1.0}
  - {name: dim, type: int64}
  - {name: out_type, type: string}
  inputs:
  - {name: x, dtype: [float16, float32]}
  - {name: ids, dtype: [int32]}
  - {name: bias, dtype: [float32], optional: true}
  outputs:
  - {name: y, dtype: [float16, float32]}
  - name: best
    dtype: [int64]
    compare: false
    index_gather: {input: x, dim_attr: dim, value_reduce: amax}
  schema: >-
    pick_rows(Tensor x, int dim, Tensor ids, *, Tensor? bias=None, float gain=1e-1,
    str? out_type=None) -> (Tensor y, Tensor best)
"""
CASES = """\
cases:
- case_id: 1
  input_shape: [[9, 40], [5], [40]]
  dtype: [float32, int32, float32]
  attrs: {dim: -1, gain: "1e-03", out_type: float32}
  value_range: [[-1, 1], [0, 8], [1, 2]]
- case_id: 2
  input_shape: [[4099, 1000], [2048], null]
  dtype: [float16, int32]
  attrs: {dim: 0, out_type: float16}
  value_range: [[-3, 3], [0, 4098]]
- case_id: 3
  input_shape: [[8, 20], [8]]
  dtype: [float32, int32]
  attrs: {dim: 1, out_type: float32}
  value_range: [[-.inf, "inf"], [0, 7]]
"""
GOLDEN = """\
import torch

def pick_rows(x: torch.Tensor, dim: int, ids: torch.Tensor, bias=None, gain=0.1, out_type=None):
    rows = x[ids.long()] * gain
    return rows if bias is None else rows + bias, x.argmax(dim)
"""
COMPUTE = """\
compute: |
  rows = take(widen(x), ids, axis=0) * gain
  y = cast(rows + bias if present(bias) else rows, y.dtype)
  best = argmax(x, dim)
"""


def write_task(write, proto=PROTO, cases=CASES, golden=GOLDEN):
    write("pick_rows/cases.yaml", cases)
    write("pick_rows/golden.py", golden)
    return write("pick_rows/proto.yaml", proto).parent
