op: MaxPoolV3
description: The largest element of each window over two axes.
origin: cann
inputs:
  - name: x
    dtype: [float16, float32, bfloat16, int32, int64, uint8, int16, int8, uint16]
    auto_contiguous: true
outputs:
  - {name: y, dtype: x, auto_contiguous: true}
attrs:
  ksize: list_int
  strides: list_int
  padding_mode: {type: str, default: CALCULATED, choices: [CALCULATED, SAME, VALID]}
  pads: {type: list_int, default: [0, 0, 0, 0]}
  data_format: {type: str, default: NCHW, choices: [NCHW, NHWC]}
  global_pooling: {type: bool, default: false}
  ceil_mode: {type: bool, default: false}
require:
  - x.ndim == 4, "x has four axes"
  - len(ksize) == 4 and len(strides) == 4, "ksize and strides have an entry for each axis"
  - x.origin_format in ("ND", data_format), "data_format names the format of x"
  - global_pooling or ksize[0] == ksize[-1 if data_format == "NHWC" else 1] == 1,
    "the N and C entries of ksize are 1, in the order of data_format"
  - global_pooling or strides[0] == strides[-1 if data_format == "NHWC" else 1] == 1,
    "the N and C entries of strides are 1, in the order of data_format"
  - not ceil_mode or padding_mode == "CALCULATED", "ceil_mode needs padding_mode CALCULATED"
compute: |
  is_last = data_format == "NHWC"
  image = moveaxis(widen(x), -1, 1) if is_last else widen(x)
  start = 1 if is_last else 2
  sizes = image.shape[2:]
  kernel = sizes if global_pooling else ksize[start:start + 2]
  steps = strides[start:start + 2]
  is_explicit = padding_mode == "CALCULATED" and not global_pooling
  is_same = padding_mode == "SAME" and not global_pooling
  same = same_pads(sizes, kernel, steps, [1, 1])
  widths = pads if is_explicit else same if is_same else [0] * 4
  out = max_pool(image, kernel, steps, widths, [1, 1], ceil_mode and is_explicit)
  y = cast(moveaxis(out, 1, -1) if is_last else out, y.dtype)
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: max_pool_v3_apt}}
  ascend910b: &ascend910b
    inferred: the floats that the operator's README has; it does not list dtypes by chip
    only: {x: [float16, float32]}
  ascend910_93: *ascend910b
  ascend310p:
    inferred: the floats that the operator's README has; it does not list dtypes by chip
    only: {x: [float16]}
