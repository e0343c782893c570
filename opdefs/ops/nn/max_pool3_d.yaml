op: MaxPool3D
description: The largest element of each window over three axes.
origin: cann
inputs:
  - {name: x, dtype: [float16, float32, bfloat16], auto_contiguous: true}
outputs:
  - {name: y, dtype: x, auto_contiguous: true}
attrs:
  ksize: list_int
  strides: list_int
  padding: {type: str, choices: [CALCULATED, SAME, VALID]}
  pads: {type: list_int, default: [0, 0, 0, 0, 0, 0]}
  dilation: {type: list_int, default: [1, 1, 1, 1, 1]}
  ceil_mode: {type: int, default: 0}
  data_format: {type: str, default: NDHWC, choices: [NCDHW, NDHWC]}
require:
  - x.ndim == 5, "x has five axes"
  - len(ksize) == 5 and len(strides) == 5 and len(dilation) == 5,
    "ksize, strides and dilation have an entry for each axis"
  - x.origin_format in ("ND", data_format), "data_format names the format of x"
  - ksize[0] == ksize[-1 if data_format == "NDHWC" else 1] == 1,
    "the N and C entries of ksize are 1, in the order of data_format"
  - strides[0] == strides[-1 if data_format == "NDHWC" else 1] == 1,
    "the N and C entries of strides are 1, in the order of data_format"
  - dilation[0] == dilation[-1 if data_format == "NDHWC" else 1] == 1,
    "the N and C entries of dilation are 1, in the order of data_format"
  - ceil_mode == 0 or (ceil_mode == 1 and padding == "CALCULATED"),
    "ceil_mode is 0, or 1 with padding CALCULATED"
compute: |
  is_last = data_format == "NDHWC"
  image = moveaxis(widen(x), -1, 1) if is_last else widen(x)
  start = 1 if is_last else 2
  kernel, steps, gaps = ksize[start:start + 3], strides[start:start + 3], dilation[start:start + 3]
  is_explicit = padding == "CALCULATED"
  widths = (
      pads if is_explicit
      else same_pads(image.shape[2:], kernel, steps, gaps) if padding == "SAME"
      else [0] * 6
  )
  out = max_pool(image, kernel, steps, widths, gaps, ceil_mode != 0 and is_explicit)
  y = cast(moveaxis(out, 1, -1) if is_last else out, y.dtype)
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: max_pool3_d_apt}}
