op: LogSoftmaxV2
description: The logarithm of the softmax over the axes.
origin: cann
inputs: [logits]
outputs: [logsoftmax]
attrs:
  axes: {type: list_int, default: [-1]}
signatures:
  - {logits: [float32, float16, bfloat16], logsoftmax: logits}
compute: |
  wide = widen(logits)
  over = axes if len(axes) > 0 else [-1]
  shifted = wide - max(wide, axis=over, keepdims=True)
  total = sum(exp(shifted), axis=over, keepdims=True)
  logsoftmax = cast(shifted - log(total), logsoftmax.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: log_softmax_v2_apt}
  ascend910b: {}
  ascend910_93: {}
  ascend310p:
    only: {logits: [float32, float16]}
tensorflow: LogSoftmax
