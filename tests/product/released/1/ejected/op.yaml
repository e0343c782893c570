op: Scale
inputs: [{name: x, dtype: [float32]}]
outputs: [{name: y, dtype: x}]
attrs: {a: {type: float, default: 2}}
compute: y = x * a
chips: [ascend950]
