op: AscendQuant
description: Quantises x * scale + offset, with a constant scale and offset.
origin: cann
inputs: [x]
outputs: [y]
attrs:
  scale: {type: float}
  offset: {type: float}
  sqrt_mode: {type: bool, default: false}
  round_mode: {type: str, default: Round, choices: [Round, Floor, Ceil, Trunc, Hybrid]}
  dst_type: {type: dtype, of: y, default: int8}
signatures:
  - {x: [float16, float32], y: int8}
  - {x: [float16, float32], y: int4}
  - {x: [float16, float32], y: hifloat8}
  - {x: [float16, float32], y: float8_e5m2}
  - {x: [float16, float32], y: float8_e4m3fn}
require:
  - round_mode != "Hybrid" or y.dtype == hifloat8, "only hifloat8 has hybrid rounding"
  - round_mode in ("Round", "Hybrid") or y.dtype.kind != "float", "float8 rounds to nearest"
compute: |
  factor = scale * scale if sqrt_mode else scale
  nearest = "round" if y.dtype == hifloat8 else "rint"
  rounding = nearest if round_mode == "Round" else round_mode.lower()
  y = convert(widen(x) * factor + offset, y.dtype, rounding, saturate=True, nan_to_zero=True)
chips:
  ascend950:
    dynamic_format: unset
    precision_reduce: unset
    extend: {opFile.value: ascend_quant_apt}
