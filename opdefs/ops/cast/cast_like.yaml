op: CastLike
origin: opsmith
description: ONNX's CastLike. Converts x to the dtype of `like`, through the chip's Cast.
inputs:
  - x
  - {name: like, description: Only its dtype is read.}
outputs:
  - {name: y, dtype: like}
attrs:
  saturate:
    type: bool
    default: true
    description: To an 8-bit float, overflow and infinities give the largest finite value.
sets:
  floats: [bfloat16, float16, float32]
  fp8: [hifloat8, float8_e5m2, float8_e4m3fn]
  fp4: [float4_e1m2, float4_e2m1]
  ints: [int8, uint8, int16, int32, int64]
signatures:  # the pairs of Cast, on every chip
  - {x: floats, like: [floats, fp8, fp4, ints, bool], where: x != like}
  - {x: [ints, uint16, uint32], like: [floats, ints, uint16, uint32, bool], where: x != like}
  - {x: fp8, like: [floats, fp4]}
  - {x: fp4, like: [floats, fp8]}
  - {x: bool, like: [floats, ints]}
  - {x: float64, like: [float32, bfloat16, int32, int64]}
  - {x: [bfloat16, float32, complex32], like: complex64}
  - {x: complex64, like: [bfloat16, float32, complex32]}
  - {x: [complex32, uint1], like: float16}
  - {x: float16, like: complex32}
  - {x: int32, like: int4}
  - {x: int64, like: float64}
compute: |
  # The chip's Cast overflows to NaN or infinity, so saturating takes a clamp before it.
  wide = x if x.dtype == float64 else cast(x, float32)
  clamped = cast(clip(wide, -y.dtype.max, y.dtype.max), y.dtype)
  is_float8 = y.dtype.kind == "float" and y.dtype.bits == 8
  converted = (clamped if saturate else cast(x, y.dtype)) if is_float8 else cast(x, y.dtype)
  y = convert(x, y.dtype, "ceil", saturate) if y.dtype == float8_e8m0 else converted
chips:
  ascend950: {}
  ascend910b: &ascend910b
    inferred: &routes The pairs are aclnn's AI Core list. Their routes are not public.
    signatures:
      - {x: [float16, float32], like: [floats, ints, bool], where: x != like}
      - {x: [bfloat16, bool], like: [floats, int8, uint8, int32, int64, bool], where: x != like}
      - {x: [ints, uint16, uint32], like: [ints, uint16, uint32], where: x != like}
      - {x: [int8, int32, int64], like: [floats, bool]}
      - {x: uint8, like: floats}
      - {x: int16, like: [float16, float32]}
      - {x: uint1, like: float16}
  ascend910_93: *ascend910b
  ascend310p:
    inferred: *routes
    signatures:
      - {x: float16, like: [float32, int8, uint8, int32, bool]}
      - {x: float32, like: [float16, int8, int16, int32, bool]}
      - {x: int8, like: [float16, float32, int32, bool]}
      - {x: uint8, like: [float16, float32, int32, int64]}
      - {x: int16, like: float32}
      - {x: int32, like: [float16, float32, int8, uint8, int64, bool]}
      - {x: int64, like: [float16, uint8, int32, bool]}
      - {x: bool, like: [float16, float32, int8, uint8, int32, int64]}
      - {x: uint1, like: float16}
  ascend910:
    inferred: *routes
    signatures:
      - {x: float16, like: [float32, int8, uint8, int32, bool]}
      - {x: float32, like: [float16, int32, bool]}
      - {x: int8, like: [float16, float32, int32, bool]}
      - {x: uint8, like: [float16, float32, int32, int64]}
      - {x: int32, like: [float16, float32, int8, uint8, int64, bool]}
      - {x: int64, like: [float16, uint8, int32, bool]}
      - {x: bool, like: [float16, float32, int8, uint8, int32, int64]}
      - {x: uint1, like: float16}
  ascend310b:
    inferred: The pairs are those of the Ascend C Cast instruction; the operator's are not public.
    signatures:
      - {x: float16, like: [float32, int8, uint8, int16, int32]}
      - {x: bfloat16, like: [float32, int32]}
      - {x: [float32, int32], like: [float16, float32, int16, int32, int64], where: x != like}
      - {x: float32, like: bfloat16}
      - {x: [int8, uint8], like: float16}
      - {x: int16, like: [float16, float32]}
      - {x: int64, like: [float32, int32]}
onnx: {op: CastLike, opsets: 15-18}
