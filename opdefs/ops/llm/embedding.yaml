op: Embedding
description: Looks up the row of a table for each index.
origin: cann
inputs: [x, indices]
outputs: [y]
sets:
  any: [bfloat16, float16, float32, uint8, int8, uint16, int16, uint32, int32, uint64, int64, bool,
        complex64, complex32, float64]
signatures:
  - {x: any, indices: int32, y: x}
  - {x: any, indices: int64, y: x}
require:
  - x.ndim == 2, "x is a matrix"
compute: y = take(x, indices, axis=0)
chips:
  ascend950:
    extend: {opFile.value: embedding}
