op: GroupedMatmul
description: Multiplies each run of rows by its own matrix. group_list has the ends of the runs.
inputs:
  - {name: x, dtype: [float16, bfloat16, float32]}
  - {name: weight, dtype: x}
  - {name: bias, dtype: [float16, float32, float32], kind: optional}
outputs:
  - {name: y, dtype: x, kind: dynamic}
attrs:
  group_list: list_int
  split_item: {type: int, default: 0}
  transpose_weight: {type: bool, default: false}
require:
  - len(group_list) == len(weight) and group_list[-1] == len(x),
    "group_list ends a run for each matrix"
compute: |
  group = sum(int32(arange(len(x))[:, None] >= array(group_list, int64)), axis=-1)
  products = widen(x) @ (widen(weight).mT if transpose_weight else widen(weight))
  own = take_along_axis(products, group[None, :, None], 0)[0]
  rows = cast(own + take(widen(bias), group, axis=0) if present(bias) else own, y.dtype)
  y = split(rows, group_list[:-1] if split_item < 2 else group_list[:0])
chips: [ascend950, ascend910b]
