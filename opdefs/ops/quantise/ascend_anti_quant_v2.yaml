op: AscendAntiQuantV2
description: Restores floats from quantised values, as (x + offset) * scale.
origin: cann
inputs:
  - x
  - scale
  - {name: offset, kind: optional}
outputs: [y]
attrs:
  dst_type: {type: dtype, of: y, default: float16}
  sqrt_mode: {type: bool, default: false}
signatures:
  - {x: [int8, int4], scale: [float32, bfloat16], offset: scale, y: [float16, bfloat16]}
  - {x: [hifloat8, float8_e5m2, float8_e4m3fn], scale: float32, offset: float32, y: [float16,
     bfloat16]}
require:
  - scale.size == 1 or scale.size in x.shape[-2:],
    "scale has one value, or one for each row or column of x"
  - scale.ndim <= 1 or (scale.ndim == x.ndim and scale.size in scale.shape[-2:]),
    "scale lies along one of the last two axes"
  - offset.shape == scale.shape, "offset has the shape of scale"
  - not sqrt_mode or x.dtype.kind != "float", "sqrt_mode is for integer inputs"
compute: |
  by_row = scale.ndim == 1 and scale.size != 1 and scale.size != x.shape[-1]
  shape = [scale.size, 1] if by_row else scale.shape
  factor = reshape(widen(scale), shape)
  wide = cast(x, factor.dtype)
  shifted = wide + reshape(widen(offset), shape) if present(offset) else wide
  y = cast(shifted * (factor * factor if sqrt_mode else factor), y.dtype)
chips:
  ascend950:
    dynamic_format: unset
    precision_reduce: unset
    extend: {opFile.value: ascend_anti_quant_v2_apt}
  ascend910b: &ascend910b
    only: {x: [int8, int4]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: int8, scale: float32, y: float16}
