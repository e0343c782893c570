# The dtypes that ascend950's Cast passes through, read from the vendor's kernel source.
# The first entry that covers a pair is its route; a pair that none covers takes one step.
#
# A step to a float rounds to nearest (ties to even; away from zero for hifloat8). A step from a
# float to an integer truncates and clamps. A step between integers keeps the low bits.
# `method` replaces the last step with one that has rules of its own.
version: 1
routes:
  # Floats to integers.
  - {from: [bfloat16], via: [float32, int64], to: [uint8]}
  - {from: [float32], via: [int64], to: [uint8]}
  - {from: [bfloat16, float16, float32], via: [int32], to: [int8, uint8, int16]}
  - {from: [bfloat16, float16], via: [float32], to: [int64]}

  # Floats to floats. Only bfloat16 converts to and from float4.
  - {from: [float16, float32], via: [bfloat16], to: &fp4 [float4_e1m2, float4_e2m1]}
  - {from: &fp8 [hifloat8, float8_e5m2, float8_e4m3fn], via: [float32, bfloat16], to: *fp4}
  - {from: *fp4, via: [bfloat16, float32], to: *fp8}
  - {from: *fp4, via: [bfloat16], to: [float16, float32]}
  - {from: [bfloat16], via: [float32], to: *fp8}
  - {from: [float16], via: [float32], to: [float8_e5m2, float8_e4m3fn]}
  - {from: [float8_e5m2, float8_e4m3fn], via: [float32], to: [bfloat16, float16]}
  - {from: [hifloat8], via: [float16], to: [bfloat16]}
  - {from: [float64], to: [bfloat16, float32], method: emulated}
  - {from: [bfloat16], via: [float32], to: [complex64]}
  - {from: [complex64], via: [float32], to: [bfloat16]}

  # Integers to floats.
  - {from: [int8, uint8], via: [float16], to: [bfloat16, float32]}
  - {from: [int16], via: [float32], to: [bfloat16]}
  - {from: [int32, int64], via: [float32], to: [bfloat16, float16]}
  - {from: [uint16], via: [int32, float32], to: [bfloat16]}
  - {from: [uint16], via: [uint32, int32], to: [float16, float32, int64]}
  - {from: [uint32], via: [int64, float32], to: [bfloat16, float16]}
  - {from: [uint32], via: [int64], to: [float32]}

  # Integers to integers.
  - {from: [int8, int16], via: [int32], to: [uint32, int64]}
  - {from: [int8], via: [int16], to: [uint16]}
  - {from: [uint8], via: [uint16], to: [int16]}
  - {from: [uint8], via: [uint32, int32], to: [int64]}
  - {from: [uint8, uint16], via: [uint32], to: [int32]}

  # A bool's byte is read as an int8.
  - {from: [bool], via: [int8], to: [float16, int32]}
  - {from: [bool], via: [int8, float16], to: [bfloat16, float32]}
  - {from: [bool], via: [int8, int32], to: [int16, int64]}

  # Not pairs of the Cast operator, but what `cast` means in another operator's formula.
  - {from: [bfloat16, float32], to: [float8_e8m0], method: exponent}
  - {from: [float16], via: [float32], to: [float8_e8m0], method: exponent}
  - {from: [float8_e8m0], to: [bfloat16, float32], method: exponent}
