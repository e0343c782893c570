op: DynamicQuant
description: Quantises each row to int8, with a scale that takes its largest magnitude to 127.
inputs: [x]
outputs: [y, scale]
signatures:
  - {x: [float16, bfloat16], y: int8, scale: float32}
compute: |
  wide = widen(x)
  scale = maximum(max(abs(wide), axis=-1), 1e-12) / 127
  y = cast(clip(rint(wide / scale[..., None]), -128, 127), int8)
chips: [ascend950, ascend910b]
