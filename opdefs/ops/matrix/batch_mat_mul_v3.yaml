op: BatchMatMulV3
description: Products of matrices plus a bias, accumulated in float32. The leading axes broadcast.
origin: cann
inputs:
  - x1
  - x2
  - {name: bias, kind: optional}
  - {name: offset_w, kind: optional}
outputs: [y]
attrs:
  adj_x1: {type: bool, default: false}
  adj_x2: {type: bool, default: false}
  offset_x: {type: int, default: 0}
  enable_hf32: {type: bool, default: false}
signatures:
  - {x1: float16, x2: float16, bias: [float16, float32], offset_w: int8, y: float16}
  - {x1: bfloat16, x2: bfloat16, bias: bfloat16, offset_w: int8, y: bfloat16}
  - {x1: float32, x2: float32, bias: float32, offset_w: int4, y: float32}
  - {x1: bfloat16, x2: bfloat16, bias: float32, offset_w: int8, y: bfloat16}
  - {x1: float16, x2: float16@FRACTAL_NZ, bias: float16, offset_w: int8, y: float16}
  - {x1: bfloat16, x2: bfloat16@FRACTAL_NZ, bias: bfloat16, offset_w: int8, y: bfloat16}
  - {x1: float16, x2: float16, bias: [float16, float32], offset_w: int8, y: float32}
  - {x1: bfloat16, x2: bfloat16, bias: [bfloat16, float32], offset_w: int8, y: float32}
  - {x1: float16, x2: float16@FRACTAL_NZ, bias: float16, offset_w: int8, y: float32}
  - {x1: bfloat16, x2: bfloat16@FRACTAL_NZ, bias: bfloat16, offset_w: int8, y: float32}
  - {x1: float16, x2: float16@FRACTAL_NZ, bias: float32, offset_w: int8, y: float32}
  - {x1: bfloat16, x2: bfloat16@FRACTAL_NZ, bias: float32, offset_w: int8, y: float32}
require:
  - x1.ndim >= 2 and x2.ndim >= 2, "x1 and x2 have at least two axes"
  - bias.ndim >= 1 and bias.shape[-1] == x2.shape[-2 if adj_x2 else -1],
    "bias has one value for each column"
  - offset_x == 0, "offset_x is for integer inputs; leave it at 0"
compute: |
  left = widen(x1).mT if adj_x1 else widen(x1)
  right = widen(x2).mT if adj_x2 else widen(x2)
  hf32 = x1.dtype == float32 and enable_hf32
  product = unsupported("public sources disagree on how HF32 rounds") if hf32 else left @ right
  y = cast(product + widen(bias) if present(bias) else product, y.dtype)
chips:
  ascend950: &ascend950
    dynamic_format: false
    extend: {softsync.flag: "true"}
  ascend910b: &ascend910b
    signatures:
      - {x1: float16, x2: float16, bias: [float16, float32], offset_w: int8, y: float16}
      - {x1: float16, x2: float16, bias: float32, offset_w: int8, y: float32}
      - {x1: float32, x2: float32, bias: float32, offset_w: int4, y: float32}
      - {x1: bfloat16, x2: bfloat16, bias: float32, offset_w: int8, y: [bfloat16, float32]}
    dynamic_format: false
    precision_reduce: unset
    extend: {softsync.flag: "true"}
  ascend910_93: *ascend910b
  ascend310p:
    signatures:
      - {x1: [float16@FRACTAL_NZ, float16], x2: float16@FRACTAL_NZ, bias: float16, offset_w: int8,
         y: x1}
    dynamic_format: false
    precision_reduce: unset
    extend: {softsync.flag: "true"}
  ascend350: *ascend950
  kirin9030: &kirin9030
    signatures:
      - {x1: [float16@FRACTAL_NZ, float16], x2: float16@FRACTAL_NZ, bias: float16, offset_w: int8,
         y: x1}
      - {x1: float16, x2: float16, bias: float16, offset_w: int8, y: float16}
  kirinx90: *kirin9030
