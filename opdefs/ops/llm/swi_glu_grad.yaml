op: SwiGluGrad
description: The gradient of SwiGlu's input, from that of its result.
origin: cann
inputs:
  - {name: y_grad, auto_contiguous: true}
  - {name: x, auto_contiguous: true}
outputs: [x_grad]
attrs:
  dim: {type: int, default: -1}
signatures:
  - {y_grad: [float16, float32, bfloat16], x: y_grad, x_grad: y_grad}
require:
  - -y_grad.ndim <= dim < y_grad.ndim, "dim is an axis of y_grad"
  - x.shape == y_grad.shape[:dim] + [2 * y_grad.shape[dim]] + y_grad.shape[dim % y_grad.ndim + 1:],
    "x is twice as long as y_grad along dim"
compute: |
  gate, linear = split(widen(x), 2, axis=dim)
  share = sigmoid(gate)
  activated = gate * share
  gate_grad = (share + activated * (1 - share)) * linear * widen(y_grad)
  x_grad = cast(concat([gate_grad, activated * widen(y_grad)], axis=dim), x_grad.dtype)
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: swi_glu_grad_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {x: [float16, float32]}
    need_check_support: unset
    precision_reduce: unset
