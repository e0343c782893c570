op: DynamicQuant
description: Quantises each row, scaled so that its largest magnitude fills the range.
origin: cann
inputs:
  - {name: x, auto_contiguous: true}
  - {name: smooth_scales, kind: optional, auto_contiguous: true}
  - {name: group_index, kind: optional, auto_contiguous: true}
outputs: [y, scale]
attrs:
  dst_type: {type: dtype, of: y, default: int8}
signatures:
  - {x: [float16, bfloat16], smooth_scales: x, group_index: int32, y: int8, scale: float32}
  - {x: [float16, bfloat16], smooth_scales: x, group_index: int32, y: int4, scale: float32}
  - {x: [float16, bfloat16], smooth_scales: x, group_index: int32, y: hifloat8, scale: float32}
  - {x: [float16, bfloat16], smooth_scales: x, group_index: int32, y: float8_e4m3fn, scale: float32}
  - {x: [float16, bfloat16], smooth_scales: x, group_index: int32, y: float8_e5m2, scale: float32}
require:
  - x.ndim >= 2, "x has at least two axes"
  - present(smooth_scales) or not present(group_index), "group_index needs smooth_scales"
  - present(group_index) or smooth_scales.shape == x.shape[-1:],
    "smooth_scales has one value for each column"
  - smooth_scales.shape == [group_index.size, x.shape[-1]],
    "smooth_scales has one row for each group"
compute: |
  # group_index holds the number of the row at which each group ends.
  rows = arange(prod(x.shape[:-1]))
  group = sum(cast(rows[:, None] >= cast(group_index, int64), int64), axis=1)
  by_group = reshape(take(smooth_scales, group, axis=0), x.shape)
  smoothing = widen(by_group if present(group_index) else smooth_scales)
  smooth = widen(x) * smoothing if present(smooth_scales) else widen(x)
  step = max(abs(smooth), axis=-1, keepdims=True) * (1 / y.dtype.max)
  rounding = "round" if y.dtype == hifloat8 else "rint"
  y = convert(smooth / step, y.dtype, rounding, saturate=True, nan_to_zero=True)
  scale = cast(squeeze(step, axis=-1), scale.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: dynamic_quant_apt}
  ascend910b: &ascend910b
    only: {y: [int8, int4]}
  ascend910_93: *ascend910b
  ascend310p: &ascend310p
    only: {x: float16, y: int8}
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
  ascend910: *ascend310p
  kirin9030: *ascend310p
  kirinx90: *ascend310p
onnx:
  - {op: NPUDynamicQuant, opsets: 11-18}
  - {op: NPUDynamicQuant, opsets: 1, domain: npu}
