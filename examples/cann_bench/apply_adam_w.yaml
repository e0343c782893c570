op: ApplyAdamW
description: One step of AdamW. It gives the new weights only.
inputs: [var, grad, m, v]
outputs: [y]
attrs:
  lr: float
  beta1: float
  beta2: float
  weight_decay: float
  epsilon: {type: float, default: 1.0e-08}
  step: {type: int, default: 1}
  maximize: {type: bool, default: false}
signatures:
  - {var: [float32, float16, bfloat16], grad: var, m: var, v: var, y: var}
compute: |
  g = widen(grad)
  mean_g = (widen(m) * beta1 + g * (1 - beta1)) / (1 - beta1 ** step)
  mean_g2 = (widen(v) * beta2 + g * (1 - beta2) * g) / (1 - beta2 ** step)
  adam = mean_g / (sqrt(mean_g2) + epsilon)
  update = adam + widen(var) * weight_decay if weight_decay != 0 else adam
  y = cast(widen(var) + update * (lr if maximize else -lr), y.dtype)
chips: [ascend950, ascend910b]
