op: IsInf
description: True where the element is an infinity of either sign.
origin: cann
inputs:
  - {name: x, auto_contiguous: true}
outputs:
  - {name: y, auto_contiguous: true}
signatures:
  - {x: [float16, float32, bfloat16], y: bool}
compute: y = isinf(x)
chips:
  ascend950: &ascend950
    dynamic_format: false
    extend: {opFile.value: is_inf_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p: &ascend310p
    inputs: [{name: x, auto_contiguous: false}]
    outputs: [{name: y, auto_contiguous: false}]
    only: {x: [float16, float32]}
  kirin9030: *ascend310p
  kirinx90: *ascend310p
  mc62: *ascend950
onnx: {op: IsInf, opsets: 10-18}
