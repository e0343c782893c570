op: RotaryPositionEmbedding
description: Turns pairs of features by their position's angles. The mode says which pair up.
origin: cann
inputs:
  - {name: x, auto_contiguous: true}
  - {name: cos, auto_contiguous: true}
  - {name: sin, auto_contiguous: true}
outputs: [y]
attrs:
  mode: {type: int, default: 0, choices: [0, 1, 2, 3]}  # half, interleave, quarter, interleave-half
signatures:
  - {x: [float16, float32, bfloat16], cos: x, sin: x, y: x}
require:
  - x.ndim == 4, "x has four axes"
  - x.shape[3] % (4 if mode == 2 else 2) == 0,
    "the features divide into the halves or quarters of the mode"
  - cos.ndim == 4 and cos.shape[3] == x.shape[3] and cos.shape[0] in (1, x.shape[0])
    and cos.shape[1] in (1, x.shape[1]) and cos.shape[2] in (1, x.shape[2]),
    "cos has the features of x, and broadcasts to it"
  - sin.shape == cos.shape, "sin has the shape of cos"
compute: |
  # A feature's partner is `apart` places away, in blocks of twice that.
  size = x.shape[3]
  apart = 1 if mode == 1 else max(1, size // (4 if mode == 2 else 2))
  blocks = [size // (2 * apart), 2, apart]
  # Mode 3 reads neighbours, and writes them half a head apart.
  neighbours = reshape(widen(x), x.shape[:3] + [1, size // 2, 2]).mT
  x1, x2 = split(neighbours if mode == 3 else reshape(widen(x), x.shape[:3] + blocks), 2, axis=-2)
  cos1, cos2 = split(reshape(widen(cos), cos.shape[:3] + blocks), 2, axis=-2)
  sin1, sin2 = split(reshape(widen(sin), sin.shape[:3] + blocks), 2, axis=-2)
  turned = concat([x1 * cos1 - x2 * sin1, x2 * cos2 + x1 * sin2], axis=-2)
  y = cast(reshape(turned, x.shape), y.dtype)
chips:
  ascend910_95: &ascend910_95
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: rotary_position_embedding_apt}
  ascend950:
    <<: *ascend910_95
    inferred: the entry for ascend910_95, which is this chip's name in CANN 8.5
  ascend910b: &ascend910b
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: rotary_position_embedding}
  ascend910_93: *ascend910b
