op: ScaledMaskedSoftmaxV2
description: The softmax of scaled attention scores, with -10000 in place of those that are masked.
origin: cann
inputs:
  - {name: x, auto_contiguous: true}
  - {name: mask, kind: optional, auto_contiguous: true}
outputs: [y]
attrs:
  scale: {type: float, default: 1.0}
  fixed_triu_mask: {type: bool, default: false}
signatures:
  - {x: [float32, float16, bfloat16], mask: bool, y: x}
require:
  - x.ndim == 4, "x has the axes batch, head, query and key"
  - mask.ndim == 4 and mask.shape[2:] == x.shape[2:] and mask.shape[0] in (1, x.shape[0])
    and mask.shape[1] in (1, x.shape[1]), "mask has the shape of x, or one batch or one head"
  - not fixed_triu_mask, "CANN has no kernel for fixed_triu_mask; give a mask"
compute: |
  scaled = widen(x) * scale
  y = cast(softmax(where(mask, -10000, scaled) if present(mask) else scaled), y.dtype)
chips:
  ascend950: {}
  ascend910b: {}
  ascend910_93: {}
  kirin9030: &kirin9030
    only: {x: [float32, float16]}
  kirinx90: *kirin9030
