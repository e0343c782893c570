op: DynamicMxQuant
description: Quantises blocks along an axis, each with its own power-of-two scale (MX formats).
origin: cann
inputs:
  - {name: x, auto_contiguous: true}
outputs: [y, mxscale]
attrs:
  axis: {type: int, default: -1}
  round_mode: {type: str, default: rint, choices: [rint, floor, round]}
  dst_type: {type: dtype, of: y, default: float4_e2m1}
  blocksize: {type: int, default: 32}
  scale_alg: {type: int, default: 0, choices: [0, 1, 2]}
  dst_type_max: {type: float, default: 0.0, version: 2}
  max_low_bound: {type: float, default: 0.0, version: 3}
signatures:
  - {x: [float16, bfloat16, float32], y: float4_e2m1, mxscale: float8_e8m0}
  - {x: [float16, bfloat16, float32], y: float4_e1m2, mxscale: float8_e8m0}
  - {x: [float16, bfloat16, float32], y: float8_e4m3fn, mxscale: float8_e8m0}
  - {x: [float16, bfloat16, float32], y: float8_e5m2, mxscale: float8_e8m0}
require:
  - -x.ndim <= axis < x.ndim, "axis is an axis of x"
  - blocksize % 32 == 0 and 0 < blocksize <= 1024, "blocksize is a multiple of 32, up to 1024"
  - y.dtype.bits == 8 or x.shape[-1] % 2 == 0, "float4 needs an even last axis"
  - y.dtype.bits == 4 or round_mode == "rint", "float8 rounds with rint"
  - scale_alg != 1 or y.dtype.bits == 8, "scale_alg 1 is for float8"
  - scale_alg != 2 or (y.dtype == float4_e2m1 and blocksize == 32),
    "scale_alg 2 is for float4_e2m1 in blocks of 32"
  - dst_type_max == 0 or 6 <= dst_type_max <= 12, "dst_type_max is 0, or from 6 to 12"
  - max_low_bound == 0 or (max_low_bound > 0 and scale_alg == 1),
    "max_low_bound is 0, or positive with scale_alg 1"
  - dst_type_max == 0 or scale_alg == 2, "dst_type_max is for scale_alg 2"
compute: |
  last = moveaxis(cast(x, float32), axis, -1)
  outer = last.shape[:-1]
  length = x.shape[axis]
  count = (length + blocksize - 1) // blocksize
  width = max(1, min(length, blocksize))
  blocks = reshape(pad(last, [(0, count * width - length)], axis=[-1]), outer + [count, width])
  peak = max(abs(blocks), axis=-1, keepdims=True)

  # A scale's code is a float32 exponent field: rounded down by algorithm 0, and up by the others.
  down = maximum((view(peak, int32) >> 23) - int(floor(log2(y.dtype.max))), 0)
  limit = dst_type_max if scale_alg == 2 and dst_type_max != 0 else y.dtype.max
  ratio = view(maximum(peak, max_low_bound) * (1 / limit), int32)
  up = where((peak > 0) & (ratio > 0x400000), (ratio + 0x7FFFFF) >> 23, 0)
  code = where(isfinite(peak), down if scale_alg == 0 else up, 255)

  vanishes = code == 0 if scale_alg == 0 else peak == 0
  inverse = where(code == 255, nan, where(vanishes, 0, exp2(cast(127 - code, float32))))
  scaled = reshape(blocks * inverse, outer + [count * width])[..., :length]
  y = convert(moveaxis(scaled, -1, axis), y.dtype, round_mode, saturate=True, nan_to_zero=True)

  # Scales are stored in pairs, on a new last axis.
  even = pad(cast(code[..., 0], uint8), [(0, count % 2)], axis=[-1])
  pairs = reshape(even, outer + [(count + 1) // 2, 2])
  mxscale = view(moveaxis(pairs, -2, axis % x.ndim), float8_e8m0)
chips:
  ascend950:
    dynamic_format: false
