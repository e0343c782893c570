op: Conv3DV2
description: A convolution over three axes plus a bias, accumulated in float32.
origin: cann
inputs:
  - x
  - filter
  - {name: bias, kind: optional}
  - {name: scale, kind: optional}
  - {name: offset, kind: optional}
  - {name: offset_w, kind: optional}
outputs: [y]
attrs:
  strides: list_int
  pads: {type: list_int, default: [0, 0, 0, 0, 0, 0]}
  dilations: {type: list_int, default: [1, 1, 1, 1, 1]}
  groups: {type: int, default: 1}
  data_format: {type: str, default: NCDHW, choices: [NCDHW, NDHWC]}
  offset_x: {type: int, default: 0}
  pad_mode: {type: str, default: SPECIFIC, choices: [SPECIFIC, VALID, SAME, SAME_UPPER, SAME_LOWER]}
  enable_hf32: {type: bool, default: false}
unknown_shape_format: unset
require:
  - x.ndim == 5 and filter.ndim == 5, "x and filter have five axes"
  - len(strides) == 5 and len(dilations) == 5, "strides and dilations have an entry for each axis"
  - filter.format in ("NCDHW", "DHWCN", "FRACTAL_Z_3D"), "filter is NCDHW or DHWCN"
  - x.origin_format in ("ND", data_format), "data_format names the format of x"
  - filter.format != "FRACTAL_Z_3D" or filter.origin_format in ("ND", "NCDHW"),
    "a FRACTAL_Z_3D filter is made from NCDHW"
  - strides[0] == strides[-1 if data_format == "NDHWC" else 1] == 1,
    "the N and C entries of strides are 1, in the order of data_format"
  - dilations[0] == dilations[-1 if data_format == "NDHWC" else 1] == 1,
    "the N and C entries of dilations are 1, in the order of data_format"
  - offset_x == 0 or x.dtype == int8, "offset_x is for integer inputs; leave it at 0"
compute: |
  is_last = data_format == "NDHWC"
  image = moveaxis(widen(x), -1, 1) if is_last else widen(x)
  start = 1 if is_last else 2
  weights = transpose(widen(filter), [4, 3, 0, 1, 2]) if filter.format == "DHWCN" else widen(filter)
  steps, gaps = strides[start:start + 3], dilations[start:start + 3]
  same = same_pads(image.shape[2:], weights.shape[2:], steps, gaps, pad_mode == "SAME_LOWER")
  widths = pads if pad_mode == "SPECIFIC" else [0] * 6 if pad_mode == "VALID" else same
  sums = conv(image, weights, steps, widths, gaps, groups)
  out = sums + reshape(widen(bias), [-1, 1, 1, 1]) if present(bias) else sums
  result = cast(moveaxis(out, 1, -1) if is_last else out, y.dtype)
  hf32 = enable_hf32 and x.dtype == float32
  plain = unsupported("public sources disagree on how HF32 rounds") if hf32 else result
  y = unsupported("the quantised form is not implemented") if x.dtype == int8 else plain
chips:
  ascend910_93: &ascend910_93
    inputs:
      - name: x
        dtype: [bfloat16, float32, float16, bfloat16, float32, float16, int8, int8, int8, int8]
        format: [NDC1HWC0, NDC1HWC0, NDC1HWC0, NCDHW, NCDHW, NCDHW, NDC1HWC0, NDC1HWC0, NDC1HWC0,
          NDC1HWC0]
        unknown_shape_format: same
      - name: filter
        dtype: x
        format: [FRACTAL_Z_3D, FRACTAL_Z_3D, FRACTAL_Z_3D, NCDHW, NCDHW, NCDHW, FRACTAL_Z_3D,
          FRACTAL_Z_3D, FRACTAL_Z_3D, FRACTAL_Z_3D]
        unknown_shape_format: same
      - name: bias
        dtype: [float32, float32, float16, float32, float32, float32, float32, bfloat16, float32,
          float16]
        unknown_shape_format: same
      - {name: scale, dtype: float32, unknown_shape_format: same}
      - {name: offset, dtype: float32, unknown_shape_format: same}
      - {name: offset_w, dtype: int8, unknown_shape_format: same}
    outputs:
      - name: y
        dtype: [bfloat16, float32, float16, bfloat16, float32, float16, bfloat16, bfloat16, float16,
          float16]
        format: [NDC1HWC0, NDC1HWC0, NDC1HWC0, NCDHW, NCDHW, NCDHW, NCDHW, NCDHW, NCDHW, NCDHW]
        unknown_shape_format: same
    extend:
      opFile.value: conv3d_v2
      opInterface.value: conv3dv2
      aclnnSupport.value: support_aclnn
      jitCompile.flag: "false"
  ascend910b: *ascend910_93
  ascend950:
    inputs:
      - name: x
        dtype: [bfloat16, float16, float32, hifloat8, bfloat16, float16, float32, int8, int8, int8,
          int8, int8, int8, int8, int8]
        format: [NCDHW, NCDHW, NCDHW, NCDHW, NDHWC, NDHWC, NDHWC, NCDHW, NCDHW, NCDHW, NCDHW, NCDHW,
          NCDHW, NCDHW, NCDHW]
        unknown_shape_format: same
      - name: filter
        dtype: x
        format: [NCDHW, NCDHW, NCDHW, NCDHW, DHWCN, DHWCN, DHWCN, NCDHW, NCDHW, NCDHW, NCDHW,
          FRACTAL_Z_3D, FRACTAL_Z_3D, FRACTAL_Z_3D, FRACTAL_Z_3D]
        unknown_shape_format: same
      - name: bias
        dtype: [bfloat16, float16, float32, float32, bfloat16, float16, float32, float16, float32,
          bfloat16, float32, float16, float32, bfloat16, float32]
        unknown_shape_format: same
      - {name: scale, dtype: float32, unknown_shape_format: same}
      - {name: offset, dtype: float32, unknown_shape_format: same}
      - {name: offset_w, dtype: int8, unknown_shape_format: same}
    outputs:
      - name: y
        dtype: [bfloat16, float16, float32, hifloat8, bfloat16, float16, float32, float16, float16,
          bfloat16, bfloat16, float16, float16, bfloat16, bfloat16]
        format: [NCDHW, NCDHW, NCDHW, NCDHW, NDHWC, NDHWC, NDHWC, NDHWC, NDHWC, NDHWC, NDHWC, NDHWC,
          NDHWC, NDHWC, NDHWC]
        unknown_shape_format: same
    extend:
      opFile.value: conv3d_v2
      opInterface.value: conv3dv2
      aclnnSupport.value: support_aclnn
      jitCompile.flag: "false"
