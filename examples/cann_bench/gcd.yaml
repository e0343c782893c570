op: Gcd
description: The greatest common divisor, with broadcasting.
inputs: [x1, x2]
outputs: [y]
signatures:
  - {x1: [int16, int32, int64], x2: x1, y: x1}
compute: y = gcd(x1, x2)
chips: [ascend950, ascend910b]
