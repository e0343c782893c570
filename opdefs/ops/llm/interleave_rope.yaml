op: InterleaveRope
description: Turns each two neighbouring features by their angle, and writes them half a head apart.
origin: cann
inputs:
  - {name: x, auto_contiguous: true}
  - {name: cos, auto_contiguous: true}
  - {name: sin, auto_contiguous: true}
outputs: [y]
signatures:
  - {x: [float16, bfloat16], cos: x, sin: x, y: x}
require:
  - x.ndim == 4 and x.shape[3] % 2 == 0,
    "x has the axes batch, head, token and feature, and an even number of features"
  - cos.shape == [len(x), 1] + x.shape[2:] or cos.shape == [len(x), 1, 1, x.shape[3]],
    "cos has the shape of x with one head, and maybe one token"
  - sin.shape == cos.shape, "sin has the shape of cos"
compute: |
  even, odd = widen(x)[..., ::2], widen(x)[..., 1::2]
  turned = concat([even, odd], axis=-1) * widen(cos) + concat([-odd, even], axis=-1) * widen(sin)
  y = cast(turned, y.dtype)
chips: [ascend910b, ascend910_93]
