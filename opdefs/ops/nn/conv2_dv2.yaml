op: Conv2DV2
description: A convolution over two axes plus a bias, accumulated in float32.
origin: cann
inputs:
  - x
  - filter
  - {name: bias, kind: optional}
  - {name: offset_w, kind: optional}
outputs: [y]
attrs:
  strides: list_int
  pads: {type: list_int, default: [0, 0, 0, 0]}
  dilations: {type: list_int, default: [1, 1, 1, 1]}
  groups: {type: int, default: 1}
  data_format: {type: str, default: NCHW, format_of: [x, filter, y]}
  offset_x: {type: int, default: 0}
  pad_mode: {type: str, default: SPECIFIC, choices: [SPECIFIC, VALID, SAME, SAME_UPPER, SAME_LOWER]}
  enable_hf32: {type: bool, default: false}
signatures:
  - {x: bfloat16@NCHW, filter: bfloat16@NCHW, bias: bfloat16, offset_w: int8, y: x}
  - {x: float16@NCHW, filter: float16@NCHW, bias: float16, offset_w: int8, y: x}
  - {x: float32@NCHW, filter: float32@NCHW, bias: float32, offset_w: int8, y: x}
  - {x: hifloat8@NCHW, filter: hifloat8@NCHW, bias: float32, offset_w: int8, y: x}
  - {x: bfloat16@NHWC, filter: bfloat16@HWCN, bias: bfloat16, offset_w: int8, y: x}
  - {x: float16@NHWC, filter: float16@HWCN, bias: float16, offset_w: int8, y: x}
  - {x: float32@NHWC, filter: float32@HWCN, bias: float32, offset_w: int8, y: x}
require:
  - x.ndim == 4 and filter.ndim == 4, "x and filter have four axes"
  - len(strides) == 4 and len(dilations) == 4, "strides and dilations have an entry for each axis"
  - filter.format in ("NCHW", "HWCN"), "filter is NCHW or HWCN"
  - data_format in ("NCHW", "NHWC"), "data_format is NCHW or NHWC"
  - x.origin_format in ("ND", data_format), "data_format names the format of x"
  - strides[0] == strides[-1 if data_format == "NHWC" else 1] == 1,
    "the N and C entries of strides are 1, in the order of data_format"
  - dilations[0] == dilations[-1 if data_format == "NHWC" else 1] == 1,
    "the N and C entries of dilations are 1, in the order of data_format"
  - offset_x == 0, "offset_x is for integer inputs; leave it at 0"
compute: |
  is_last = data_format == "NHWC"
  image = moveaxis(widen(x), -1, 1) if is_last else widen(x)
  start = 1 if is_last else 2
  weights = transpose(widen(filter), [3, 2, 0, 1]) if filter.format == "HWCN" else widen(filter)
  steps, gaps = strides[start:start + 2], dilations[start:start + 2]
  same = same_pads(image.shape[2:], weights.shape[2:], steps, gaps, pad_mode == "SAME_LOWER")
  widths = pads if pad_mode == "SPECIFIC" else [0] * 4 if pad_mode == "VALID" else same
  sums = conv(image, weights, steps, widths, gaps, groups)
  out = sums + reshape(widen(bias), [-1, 1, 1]) if present(bias) else sums
  result = cast(moveaxis(out, 1, -1) if is_last else out, y.dtype)
  hf32 = enable_hf32 and x.dtype == float32
  y = unsupported("public sources disagree on how HF32 rounds") if hf32 else result
chips:
  ascend950:
    extend:
      opFile.value: conv2d_v2
      opInterface.value: conv2dv2
      aclnnSupport.value: support_aclnn
      jitCompile.flag: "false"
  ascend910b: &ascend910b
    inferred: &conv2d dtypes from aclnnConvolution, whose operator here (Conv2D) is not public
    only: {x: [bfloat16, float16, float32]}
  ascend910_93: *ascend910b
  ascend310p:
    inferred: *conv2d
    only: {x: [float16]}
