op: Abs
description: The magnitude of each element.
origin: cann
inputs: [x]
outputs: [y]
signatures:
  - {x: [bfloat16, float16, float32, int8, int16, int32, int64], y: x}
  - {x: complex32, y: float16}
  - {x: complex64, y: float32}
compute: y = cast(abs(widen(x)), y.dtype) if x.dtype.kind == "complex" else abs(x)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: abs_apt}
  ascend910b: &ascend910b
    only: {x: [bfloat16, float16, float32, int32, int64]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [float16, float32, int32]}
onnx: {op: Abs, opsets: 8-18}
tensorflow: Abs
