op: GeluV2
description: x times the normal distribution function of x, exactly or through tanh.
origin: cann
inputs: [x]
outputs: [y]
attrs:
  approximate: {type: str, default: none, choices: [none, tanh]}
signatures:
  - {x: [bfloat16, float16, float32], y: x}
compute: |
  wide = widen(x)
  through_tanh = tanh(sqrt(2 / pi) * (wide + 0.044715 * wide * wide * wide))
  curve = through_tanh if approximate == "tanh" else erf(wide * sqrt(0.5))
  y = cast(0.5 * wide * (1 + curve), y.dtype)
chips:
  ascend950: {dynamic_format: false, extend: {opFile.value: gelu_v2_apt}}
  ascend910b: &ascend910b
    inferred: the dtypes of ascend950; no list is public for this chip
  ascend910_93: *ascend910b
