op: Cast
origin: cann
description: Converts each element to another dtype, by the route that the chip takes.
inputs: [x]
outputs: [y]
attrs:
  dst_type: {type: dtype, of: y}
sets:
  floats: [bfloat16, float16, float32]
  fp8: [hifloat8, float8_e5m2, float8_e4m3fn]
  fp4: [float4_e1m2, float4_e2m1]
  ints: [int8, uint8, int16, int32, int64]
signatures:
  - {x: floats, y: [floats, fp8, fp4, ints, bool], where: x != y}
  - {x: [ints, uint16, uint32], y: [floats, ints, uint16, uint32, bool], where: x != y}
  - {x: fp8, y: [floats, fp4]}
  - {x: fp4, y: [floats, fp8]}
  - {x: bool, y: [floats, ints]}
  - {x: float64, y: [float32, bfloat16, int32, int64]}
  - {x: [bfloat16, float32, complex32], y: complex64}
  - {x: complex64, y: [bfloat16, float32, complex32]}
  - {x: [complex32, uint1], y: float16}
  - {x: float16, y: complex32}
  - {x: int32, y: int4}
  - {x: int64, y: float64}
compute: y = cast(x, y.dtype)
chips:
  ascend950:
    dynamic_compile_static: true
    dynamic_format: false
    dynamic_rank_support: true
    dynamic_shape_support: true
    need_check_support: false
    precision_reduce: true
    extend: {opFile.value: cast_apt}
  ascend910b: &ascend910b
    inferred: &routes The pairs are aclnn's AI Core list. Their routes are not public.
    signatures:
      - {x: [float16, float32], y: [floats, ints, bool], where: x != y}
      - {x: [bfloat16, bool], y: [floats, int8, uint8, int32, int64, bool], where: x != y}
      - {x: [ints, uint16, uint32], y: [ints, uint16, uint32], where: x != y}
      - {x: [int8, int32, int64], y: [floats, bool]}
      - {x: uint8, y: floats}
      - {x: int16, y: [float16, float32]}
      - {x: uint1, y: float16}
  ascend910_93: *ascend910b
  ascend310p:
    inferred: *routes
    signatures:
      - {x: float16, y: [float32, int8, uint8, int32, bool]}
      - {x: float32, y: [float16, int8, int16, int32, bool]}
      - {x: int8, y: [float16, float32, int32, bool]}
      - {x: uint8, y: [float16, float32, int32, int64]}
      - {x: int16, y: float32}
      - {x: int32, y: [float16, float32, int8, uint8, int64, bool]}
      - {x: int64, y: [float16, uint8, int32, bool]}
      - {x: bool, y: [float16, float32, int8, uint8, int32, int64]}
      - {x: uint1, y: float16}
  ascend910:
    inferred: *routes
    signatures:
      - {x: float16, y: [float32, int8, uint8, int32, bool]}
      - {x: float32, y: [float16, int32, bool]}
      - {x: int8, y: [float16, float32, int32, bool]}
      - {x: uint8, y: [float16, float32, int32, int64]}
      - {x: int32, y: [float16, float32, int8, uint8, int64, bool]}
      - {x: int64, y: [float16, uint8, int32, bool]}
      - {x: bool, y: [float16, float32, int8, uint8, int32, int64]}
      - {x: uint1, y: float16}
  ascend310b:
    inferred: The pairs are those of the Ascend C Cast instruction; the operator's are not public.
    signatures:
      - {x: float16, y: [float32, int8, uint8, int16, int32]}
      - {x: bfloat16, y: [float32, int32]}
      - {x: [float32, int32], y: [float16, float32, int16, int32, int64], where: x != y}
      - {x: float32, y: bfloat16}
      - {x: [int8, uint8], y: float16}
      - {x: int16, y: [float16, float32]}
      - {x: int64, y: [float32, int32]}
onnx: {op: Cast, opsets: 8-18, attrs: {to: dst_type}}
