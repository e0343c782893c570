op: Twice
inputs: [{name: x, dtype: [int32, int64]}]
outputs: [{name: y, dtype: x}]
compute: y = x + x
chips: [ascend910b]
