op: CrossEntropyLoss
description: The negative log softmax at each target class. Classes are along axis 1.
inputs: [input, target]
outputs: [loss]
attrs:
  reduction: {type: str, default: mean}
  ignore_index: {type: int, default: -100}
signatures:
  - {input: [float16, float32, bfloat16], target: int64, loss: input}
require:
  - target.shape == input.shape[:1] + input.shape[2:], "target has one class for each position"
compute: |
  shifted = widen(input) - max(widen(input), axis=1, keepdims=True)
  counted = target != ignore_index
  classes = expand_dims(where(counted, target, 0), 1)
  picked = squeeze(take_along_axis(shifted, classes, 1), 1)
  each = where(counted, log(sum(exp(shifted), axis=1)) - picked, 0)
  reduced = sum(each) / sum(float32(counted)) if reduction == "mean" else sum(each)
  loss = cast(each if reduction == "none" else reduced, loss.dtype)
chips: [ascend950, ascend910b]
