op: Cumsum
description: Running sums along an axis.
origin: cann
sets:
  x_types: [int8, int32, int64, uint8, uint64, float16, float32, bfloat16]
inputs:
  - x
  - {name: axis, value_depend: optional}
outputs: [y]
attrs:
  exclusive: {type: bool, default: false}
  reverse: {type: bool, default: false}
signatures:
  - {x: x_types, axis: int32, y: x}
  - {x: x_types, axis: int64, y: x}
require:
  - axis.size == 1, "axis holds one axis"
compute: |
  along = int(axis)
  terms = flip(widen(x), along) if reverse else widen(x)
  shifted = slice(pad(terms, [(1, 0)], axis=[along]), [0], [-1], axis=[along])
  sums = cumsum(shifted if exclusive else terms, along)
  y = cast(flip(sums, along) if reverse else sums, y.dtype)
chips:
  ascend950: {dynamic_format: false, precision_reduce: unset, extend: {opFile.value: cumsum_apt}}
  ascend910b: &ascend910b
    only: {x: [bfloat16, float16, float32, int32]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float16, float32, int32]}
