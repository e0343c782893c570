op: SoftmaxGrad
description: The gradient of a softmax's input, from its result and the gradient of that.
origin: cann
inputs: [softmax, grad_softmax]
outputs: [grad_x]
attrs:
  axes: {type: list_int, default: [-1]}
signatures:
  - {softmax: [float32, float16, bfloat16], grad_softmax: softmax, grad_x: softmax}
require:
  - grad_softmax.shape == softmax.shape, "softmax and grad_softmax have one shape"
compute: |
  weighted = widen(grad_softmax) * widen(softmax)
  total = sum(weighted, axis=axes if len(axes) > 0 else [-1], keepdims=True)
  grad_x = cast(weighted - total * widen(softmax), grad_x.dtype)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: softmax_grad_apt}
tensorflow: SoftmaxGrad
