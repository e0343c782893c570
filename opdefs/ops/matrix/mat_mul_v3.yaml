op: MatMulV3
description: The product of two matrices plus a bias, accumulated in float32.
origin: cann
inputs:
  - x1
  - x2
  - {name: bias, kind: optional}
  - {name: offset_w, kind: optional}
outputs: [y]
attrs:
  transpose_x1: {type: bool, default: false}
  transpose_x2: {type: bool, default: false}
  offset_x: {type: int, default: 0}
  opImplMode: {type: int, default: 1}
signatures:
  - {x1: float16, x2: float16, bias: [float16, float32], offset_w: int8, y: float16}
  - {x1: float32, x2: float32, bias: float32, offset_w: int4, y: float32}
  - {x1: bfloat16, x2: bfloat16, bias: [float32, bfloat16], offset_w: int8, y: bfloat16}
  - {x1: float16, x2: float16@FRACTAL_NZ, bias: [float16, float32], offset_w: int8, y: float16}
  - {x1: float32, x2: float32@FRACTAL_NZ, bias: float32, offset_w: int4, y: float32}
  - {x1: bfloat16, x2: bfloat16@FRACTAL_NZ, bias: [float32, bfloat16], offset_w: int8, y: bfloat16}
  - {x1: float16, x2: float16, bias: [float16, float32], offset_w: int8, y: float32}
  - {x1: bfloat16, x2: bfloat16, bias: [bfloat16, float32], offset_w: int8, y: float32}
  - {x1: float16, x2: float16@FRACTAL_NZ, bias: [float16, float32], offset_w: int8, y: float32}
  - {x1: bfloat16, x2: bfloat16@FRACTAL_NZ, bias: [bfloat16, float32], offset_w: int8, y: float32}
require:
  - x1.ndim == 2 and x2.ndim == 2, "x1 and x2 are matrices"
  - bias.ndim in (1, 2) and bias.size == bias.shape[-1] == x2.shape[0 if transpose_x2 else 1],
    "bias has one value for each column"
  - offset_x == 0, "offset_x is for integer inputs; leave it at 0"
  - 0 <= opImplMode <= 0x40 and opImplMode & (opImplMode - 1) == 0,
    "opImplMode is one of the modes 1, 2, 4, 8, 16, 32 and 64"
compute: |
  left = widen(x1).mT if transpose_x1 else widen(x1)
  right = widen(x2).mT if transpose_x2 else widen(x2)
  hf32 = x1.dtype == float32 and opImplMode == 0x40
  product = unsupported("public sources disagree on how HF32 rounds") if hf32 else left @ right
  y = cast(product + widen(bias) if present(bias) else product, y.dtype)
chips:
  ascend950: &ascend950
    dynamic_format: false
    extend: {softsync.flag: "true", aclnnSupport.value: support_aclnn}
  ascend910b: &ascend910b
    signatures:
      - {x1: float16, x2: float16, bias: [float16, float32], offset_w: int8, y: float16}
      - {x1: float32, x2: float32, bias: float32, offset_w: int4, y: float32}
      - {x1: bfloat16, x2: bfloat16, bias: float32, offset_w: int8, y: bfloat16}
      - {x1: float16, x2: float16@FRACTAL_NZ, bias: [float16, float32], offset_w: int8, y: float16}
      - {x1: float32, x2: float32@FRACTAL_NZ, bias: float32, offset_w: int4, y: float32}
      - {x1: bfloat16, x2: bfloat16@FRACTAL_NZ, bias: float32, offset_w: int8, y: bfloat16}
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
