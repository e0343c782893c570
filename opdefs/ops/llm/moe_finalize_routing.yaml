op: MoeFinalizeRouting
description: Adds to each token's residuals the weighted rows of its experts, with their biases.
origin: cann
inputs:
  - {name: expanded_x, auto_contiguous: true}
  - {name: x1, auto_contiguous: true}
  - {name: x2, kind: optional, auto_contiguous: true}
  - {name: bias, auto_contiguous: true}
  - {name: scales, auto_contiguous: true}
  - {name: expanded_row_idx, dtype: int32, auto_contiguous: true}
  - {name: expanded_expert_idx, dtype: int32, auto_contiguous: true}
outputs: [y]
signatures:
  - {expanded_x: [float16, float32, bfloat16], x1: expanded_x, x2: x1, bias: x1, scales: x1, y: x1}
require:
  - expanded_x.ndim == 2 and x1.ndim == 2 and x1.shape[1] == expanded_x.shape[1],
    "expanded_x and x1 are matrices of one width"
  - x2.shape == x1.shape, "x2 has the shape of x1"
  - bias.ndim == 2 and bias.shape[1] == x1.shape[1], "bias has a row like x1's for each expert"
  - scales.shape == [len(x1), len(expanded_x) // max(len(x1), 1)]
    and scales.size == len(expanded_x),
    "scales has a row for each token, and a value for each row of expanded_x"
  - expanded_row_idx.shape == [len(expanded_x)], "expanded_row_idx is as long as expanded_x"
  - expanded_expert_idx.shape == scales.shape, "expanded_expert_idx has the shape of scales"
compute: |
  places = reshape(expanded_row_idx, [scales.shape[1], len(scales)]).T
  rows = widen(take(expanded_x, places, axis=0)) + widen(take(bias, expanded_expert_idx, axis=0))
  residual = widen(x1) + widen(x2) if present(x2) else widen(x1)
  y = cast(residual + sum(rows * widen(scales)[..., None], axis=1), y.dtype)
chips:
  ascend910b: &ascend910b
    extend: {aclnnSupport.value: support_aclnn}
  ascend910_93: *ascend910b
