op: Conv3DTransposeV2
description: >-
  The transpose of a convolution over three axes, plus a bias. input_size is the shape of y; if it
  is all zeros, that follows from the attributes.
origin: cann
inputs:
  - {name: input_size, dtype: [int32, int32, int64, int64, int32, int64]}
  - {name: x, dtype: [float16, bfloat16, float16, bfloat16, float32, float32], format: NDC1HWC0}
  - {name: filter, dtype: x, format: FRACTAL_Z_3D}
  - {name: bias, dtype: [float16, float32, float16, float32, float32, float32], kind: optional}
  - {name: offset_w, dtype: int8, kind: optional}
outputs:
  - {name: y, dtype: x}
attrs:
  strides: list_int
  pads: list_int
  dilations: {type: list_int, default: [1, 1, 1, 1, 1]}
  groups: {type: int, default: 1}
  data_format: {type: str, default: NDHWC, choices: [NCDHW, NDHWC]}
  output_padding: {type: list_int, default: [0, 0, 0, 0, 0]}
  offset_x: {type: int, default: 0}
  enable_hf32: {type: bool, default: false}
require:
  - x.ndim == 5 and filter.ndim == 5 and input_size.size == 5, "x, filter and y have five axes"
  - len(strides) == 5 and len(dilations) == 5, "strides and dilations have an entry for each axis"
  - x.origin_format in ("ND", data_format), "data_format names the format of x"
  - filter.format != "FRACTAL_Z_3D" or filter.origin_format in ("ND", "NCDHW"),
    "a FRACTAL_Z_3D filter is made from NCDHW"
  - strides[0] == strides[-1 if data_format == "NDHWC" else 1] == 1,
    "the N and C entries of strides are 1, in the order of data_format"
  - dilations[0] == dilations[-1 if data_format == "NDHWC" else 1] == 1,
    "the N and C entries of dilations are 1, in the order of data_format"
  - len(output_padding) == 5 and min(output_padding) >= 0,
    "output_padding has an entry for each axis, and none is negative"
  - output_padding[0] == output_padding[-1 if data_format == "NDHWC" else 1] == 0,
    "the N and C entries of output_padding are 0, in the order of data_format"
  - offset_x == 0, "offset_x is for integer inputs; leave it at 0"
compute: |
  is_last = data_format == "NDHWC"
  image = moveaxis(widen(x), -1, 1) if is_last else widen(x)
  start = 1 if is_last else 2
  order = (
      [4, 3, 0, 1, 2] if filter.format == "DHWCN"
      else [0, 4, 1, 2, 3] if filter.format == "NDHWC"
      else range(5)
  )
  weights = transpose(widen(filter), order)
  steps, gaps = strides[start:start + 3], dilations[start:start + 3]
  extra = output_padding[start:start + 3]
  given = input_size.tolist()
  asked = [given[0], given[-1]] + given[1:4] if is_last else given
  depth, height, width = image.shape[2:]
  natural = [
      (depth - 1) * steps[0] + (weights.shape[2] - 1) * gaps[0] + 1 + extra[0] - sum(pads[0:2]),
      (height - 1) * steps[1] + (weights.shape[3] - 1) * gaps[1] + 1 + extra[1] - sum(pads[2:4]),
      (width - 1) * steps[2] + (weights.shape[4] - 1) * gaps[2] + 1 + extra[2] - sum(pads[4:6]),
  ]
  sizes = (
      natural if given == [0] * 5
      else unsupported("the N and C entries of input_size must suit x and filter")
      if asked[:2] != [image.shape[0], weights.shape[1] * groups]
      else unsupported("input_size and output_padding must agree, unless one of them is all zeros")
      if extra != [0] * 3 and asked[2:] != natural
      else asked[2:]
  )
  sums = conv_transpose(image, weights, sizes, steps, pads, gaps, groups)
  out = sums + reshape(widen(bias), [-1, 1, 1, 1]) if present(bias) else sums
  result = cast(moveaxis(out, 1, -1) if is_last else out, y.dtype)
  hf32 = enable_hf32 and x.dtype == float32
  y = unsupported("public sources disagree on how HF32 rounds") if hf32 else result
chips:
  ascend910_55: &ascend910_55
    inputs:
      - name: input_size
        dtype: [int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32, int32,
          int32, int64, int64, int64, int64, int64, int64, int64, int64, int64, int64, int64, int64,
          int64, int32, int64, int32, int32, int32, int64, int64, int64, int32, int32, int32, int64,
          int64, int64]
        value_depend: optional
      - name: x
        dtype: [bfloat16, float16, float32, float32, hifloat8, bfloat16, float16, bfloat16, float16,
          float32, bfloat16, float16, float32, bfloat16, float16, float32, float32, hifloat8,
          bfloat16, float16, bfloat16, float16, float32, bfloat16, float16, float32, float8_e4m3fn,
          float8_e4m3fn, float16, bfloat16, float32, float16, bfloat16, float32, float16, bfloat16,
          float32, float16, bfloat16, float32]
        format: [NCDHW, NCDHW, NCDHW, NDHWC, NCDHW, NDHWC, NDHWC, NCDHW, NCDHW, NCDHW, NDHWC, NDHWC,
          NDHWC, NCDHW, NCDHW, NCDHW, NDHWC, NCDHW, NDHWC, NDHWC, NCDHW, NCDHW, NCDHW, NDHWC, NDHWC,
          NDHWC, NCDHW, NCDHW, NCDHW, NCDHW, NCDHW, NCDHW, NCDHW, NCDHW, NDHWC, NDHWC, NDHWC, NDHWC,
          NDHWC, NDHWC]
      - name: filter
        dtype: x
        format: [NCDHW, NCDHW, NCDHW, NDHWC, NCDHW, NDHWC, NDHWC, NDHWC, NDHWC, NDHWC, NCDHW, NCDHW,
          NCDHW, NCDHW, NCDHW, NCDHW, NDHWC, NCDHW, NDHWC, NDHWC, NDHWC, NDHWC, NDHWC, NCDHW, NCDHW,
          NCDHW, NCDHW, NCDHW, DHWCN, DHWCN, DHWCN, DHWCN, DHWCN, DHWCN, DHWCN, DHWCN, DHWCN, DHWCN,
          DHWCN, DHWCN]
      - name: bias
        dtype: [float32, float32, float32, float32, hifloat8, float32, float32, float32, float32,
          float32, float32, float32, float32, float32, float32, float32, float32, hifloat8, float32,
          float32, float32, float32, float32, float32, float32, float32, float32, float32, float32,
          float32, float32, float32, float32, float32, float32, float32, float32, float32, float32,
          float32]
    outputs:
      - name: y
        dtype: x
        format: [NCDHW, NCDHW, NCDHW, NDHWC, NCDHW, NDHWC, NDHWC, NCDHW, NCDHW, NCDHW, NDHWC, NDHWC,
          NDHWC, NCDHW, NCDHW, NCDHW, NDHWC, NCDHW, NDHWC, NDHWC, NCDHW, NCDHW, NCDHW, NDHWC, NDHWC,
          NDHWC, NCDHW, NCDHW, NCDHW, NCDHW, NCDHW, NCDHW, NCDHW, NCDHW, NDHWC, NDHWC, NDHWC, NDHWC,
          NDHWC, NDHWC]
    extend:
      opFile.value: conv3d_transpose_v2
      opInterface.value: conv3d_transpose_v2
      jitCompile.flag: "false"
  ascend910_93: &ascend910_93
    extend:
      opFile.value: conv3d_transpose_v2
      opInterface.value: conv3d_transpose_v2
      jitCompile.flag: "false"
  ascend910b: *ascend910_93
  ascend950: *ascend910_55
