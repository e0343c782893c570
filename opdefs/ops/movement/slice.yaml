op: Slice
description: A box of the tensor, from its offsets and sizes; a size of -1 runs to the end.
origin: cann
inputs:
  - x
  - {name: offsets, value_depend: optional}
  - {name: size, value_depend: optional}
outputs: [y]
sets:
  types: [int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float16, bfloat16,
          bool, hifloat8, float8_e5m2, float8_e4m3fn, float8_e8m0, float4_e2m1, float4_e1m2]
signatures:
  - {x: types, offsets: int32, size: int32, y: x}
  - {x: types, offsets: int64, size: int64, y: x}
require:
  - offsets.size == x.ndim and size.size == x.ndim, "there is one offset and one size for each axis"
compute: y = slice(x, offsets.tolist(), size=size.tolist())
chips:
  ascend950:
    dynamic_format: false
    precision_reduce: unset
    extend: {opFile.value: slice_apt}
  ascend910b: &ascend910b
    only: {x: [int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float16, bfloat16,
           bool]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float16, bool]}
tensorflow: Slice
