op: AvgPool3D
description: The mean of each window over three axes.
origin: cann
inputs: [x]
outputs: [y]
attrs:
  ksize: list_int
  strides: list_int
  pads: list_int
  ceil_mode: {type: bool, default: false}
  count_include_pad: {type: bool, default: true}
  divisor_override: {type: int, default: 0}
  data_format: {type: str, default: NDHWC, choices: [NCDHW, NDHWC]}
signatures:
  - {x: [float16, float32, bfloat16], y: x}
require:
  - x.ndim == 5, "x has five axes"
  - len(ksize) == 5 and len(strides) == 5, "ksize and strides have an entry for each axis"
  - x.origin_format in ("ND", data_format), "data_format names the format of x"
  - ksize[0] == ksize[-1 if data_format == "NDHWC" else 1] == 1,
    "the N and C entries of ksize are 1, in the order of data_format"
  - strides[0] == strides[-1 if data_format == "NDHWC" else 1] == 1,
    "the N and C entries of strides are 1, in the order of data_format"
compute: |
  is_last = data_format == "NDHWC"
  image = moveaxis(widen(x), -1, 1) if is_last else widen(x)
  start = 1 if is_last else 2
  kernel, steps = ksize[start:start + 3], strides[start:start + 3]
  out = avg_pool(image, kernel, steps, pads, ceil_mode, count_include_pad, divisor_override)
  y = cast(moveaxis(out, 1, -1) if is_last else out, y.dtype)
chips:
  ascend910_93: &ascend910_93 {dynamic_format: unset, precision_reduce: unset}
  ascend910b: *ascend910_93
  ascend950:
    inputs:
      - {name: x, auto_contiguous: true}
    outputs:
      - {name: y, auto_contiguous: true}
    dynamic_format: false
    extend: {opFile.value: avg_pool3_d_apt}
  kirin9030: {only: {x: [float16, float32]}}
  kirinx90: {only: {x: [float16, float32]}}
