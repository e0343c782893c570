op: Quantize
description: Quantises x / scales + zero_points, with one scale or one for each index of an axis.
origin: cann
inputs:
  - x
  - scales
  - {name: zero_points, kind: optional}
outputs: [y]
attrs:
  dtype:
    type: str
    of: y
    choices: [torch.qint8, torch.quint8, torch.qint32,
              torch.hifloat8, torch.float8_e5m2, torch.float8_e4m3fn]
    selects:
      torch.qint8: int8
      torch.quint8: uint8
      torch.qint32: int32
      torch.hifloat8: hifloat8
      torch.float8_e5m2: float8_e5m2
      torch.float8_e4m3fn: float8_e4m3fn
  axis: {type: int, default: 1}
sets:
  quantised: [int8, uint8, int32, hifloat8, float8_e5m2, float8_e4m3fn]
signatures:
  - {x: [float32, float16, bfloat16], scales: float32, zero_points: [float32, int32, int8, uint8],
     y: quantised}
  - {x: bfloat16, scales: bfloat16, zero_points: bfloat16, y: quantised}
require:
  - scales.size == 1 or -x.ndim <= axis < x.ndim, "axis is an axis of x"
  - scales.size == 1 or scales.size == x.shape[axis],
    "scales has one value, or one for each index of axis"
  - zero_points.size == scales.size, "there is one zero point for each scale"
compute: |
  along_axis = [] if x.ndim == 0 else [scales.size] + [1] * (x.ndim - 1 - axis % x.ndim)
  scaled = widen(x) / reshape(widen(scales), along_axis)
  shift = reshape(cast(zero_points, scaled.dtype), along_axis)
  shifted = scaled + shift if present(zero_points) else scaled
  rounding = "round" if y.dtype == hifloat8 else "rint"
  y = convert(shifted, y.dtype, rounding, saturate=True, nan_to_zero=True)
chips:
  ascend950:
    dynamic_format: unset
    precision_reduce: unset
    extend: {opFile.value: quantize_apt}
  ascend910b: &ascend910b
    signatures:
      - {x: [float32, float16, bfloat16], scales: [float32, float16, bfloat16],
         zero_points: [int8, uint8, int32, bfloat16], y: [int8, uint8, int32]}
  ascend910_93: *ascend910b
  ascend310p:
    signatures:
      - {x: [float32, float16], scales: [float32, float16],
         zero_points: [int8, uint8, int32], y: [int8, uint8, int32]}
