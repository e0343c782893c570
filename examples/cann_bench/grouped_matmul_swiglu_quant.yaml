op: GroupedMatmulSwigluQuant
description: An int8 product for each run of rows, then SwiGLU, then each row quantised to int8.
inputs: [x, weight, weight_scale, x_scale]
outputs: [y, y_scale]
attrs:
  group_list: list_int
signatures:
  - {x: int8, weight: int8, weight_scale: float32, x_scale: float32, y: int8, y_scale: float32}
require:
  - len(group_list) == len(weight) and group_list[-1] == len(x),
    "group_list ends a run for each matrix"
compute: |
  group = sum(int32(arange(len(x))[:, None] >= array(group_list, int64)), axis=-1)
  sums = take_along_axis(int32(x) @ int32(weight), group[None, :, None], 0)[0]
  gate, value = split(float32(sums) * x_scale[:, None] * take(weight_scale, group, axis=0), 2, axis=-1)
  gated = silu(gate) * value
  y_scale = maximum(max(abs(gated), axis=-1), float32.tiny) / 127
  y = cast(clip(rint(gated / y_scale[:, None]), -128, 127), int8)
chips: [ascend950, ascend910b]
