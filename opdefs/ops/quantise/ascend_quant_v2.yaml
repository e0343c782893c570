op: AscendQuantV2
description: Quantises x * scale + offset, for the whole tensor or by index along an axis.
origin: cann
inputs:
  - x
  - scale
  - {name: offset, kind: optional}
outputs: [y]
attrs:
  sqrt_mode: {type: bool, default: false}
  round_mode: {type: str, default: round, choices: [round, floor, ceil, trunc, hybrid]}
  dst_type: {type: dtype, of: y, default: int8}
  axis: {type: int, default: -1}
signatures:
  - {x: [float16, float32, bfloat16], scale: x, offset: x, y: int8}
  - {x: [float16, float32, bfloat16], scale: x, offset: x, y: hifloat8}
  - {x: [float16, float32, bfloat16], scale: x, offset: x, y: float8_e5m2}
  - {x: [float16, float32, bfloat16], scale: x, offset: x, y: float8_e4m3fn}
  - {x: [float16, float32, bfloat16], scale: x, offset: x, y: int4}
require:
  - scale.size == 1 or (-x.ndim <= axis < x.ndim and axis % x.ndim >= x.ndim - 2),
    "axis is one of the last two of x"
  - scale.size == 1 or scale.size == x.shape[axis],
    "scale has one value, or one for each index of axis"
  - scale.ndim <= 1 or (scale.ndim == x.ndim and scale.shape[axis] == scale.size),
    "scale lies along axis"
  - offset.shape == scale.shape, "offset has the shape of scale"
  - round_mode != "hybrid" or y.dtype == hifloat8, "only hifloat8 has hybrid rounding"
  - round_mode in ("round", "hybrid") or y.dtype.kind != "float", "float8 rounds to nearest"
compute: |
  along_axis = [] if x.ndim == 0 else [scale.size] + [1] * (x.ndim - 1 - axis % x.ndim)
  factor = reshape(widen(scale), along_axis)
  scaled = widen(x) * (factor * factor if sqrt_mode else factor)
  shifted = scaled + reshape(widen(offset), along_axis) if present(offset) else scaled
  rounding = "rint" if round_mode == "round" and y.dtype != hifloat8 else round_mode
  y = convert(shifted, y.dtype, rounding, saturate=True, nan_to_zero=True)
chips:
  ascend950:
    dynamic_format: unset
    precision_reduce: unset
    extend: {opFile.value: ascend_quant_v2_apt}
  ascend910b: &ascend910b
    only: {y: [int8, int4]}
    dynamic_format: unset
    precision_reduce: unset
  ascend910_93: *ascend910b
  ascend310p: &ascend310p
    only: {x: [float16, float32], y: int8}
    dynamic_format: unset
    precision_reduce: unset
  kirin9030: *ascend310p
  kirinx90: *ascend310p
