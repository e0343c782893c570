op: PadV3
description: x with elements added before and after each axis.
origin: cann
sets:
  x_types: [int8, uint8, int16, uint16, int32, uint32, int64, uint64, bfloat16, float16, float32,
    float64, bool, hifloat8, float8_e5m2, float8_e8m0, float8_e4m3fn, float4_e2m1, float4_e1m2]
inputs:
  - x
  - {name: paddings, value_depend: optional}
  - {name: constant_values, kind: optional, value_depend: optional}
outputs: [y]
attrs:
  mode: {type: str, default: constant, choices: [constant, reflect, edge, symmetric, circular]}
  paddings_contiguous: {type: bool, default: true}
signatures:
  - {x: x_types, paddings: int64, constant_values: x, y: x}
  - {x: x_types, paddings: int32, constant_values: x, y: x}
unknown_shape_format: unset
require:
  - paddings.size == 2 * x.ndim, "paddings has two widths for each axis"
compute: |
  flat = paddings.tolist()
  pairs = flat if paddings_contiguous else unsupported("only contiguous paddings are implemented")
  filled = (
      pad(x, pairs, constant_values=constant_values) if present(constant_values) else pad(x, pairs)
  )
  y = filled if mode == "constant" else pad(x, pairs, "wrap" if mode == "circular" else mode)
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: pad_v3_apt}}
  ascend910b: &ascend910b
    only: {x: [bfloat16, float16, float32, int8, int32]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float16, float32, int32]}
