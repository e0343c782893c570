op: ScaleShift
inputs:
  - {name: x, dtype: [float16, float32, bfloat16], format: ND}
  - {name: bias, dtype: [float16, float32, bfloat16], kind: optional}
outputs:
  - {name: y, dtype: [float16, float32, bfloat16]}
attrs:
  alpha: {type: float, default: 1e-3}
compute: |
  scaled = cast(x, float32) * alpha
  y = cast(scaled + cast(bias, float32) if present(bias) else scaled, y.dtype)
chips:
  ascend950: {}
  ascend910b: {}
  ascend310p: {only: {x: [float16, float32]}}
