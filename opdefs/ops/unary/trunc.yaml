op: Trunc
description: Each element without its fraction.
origin: cann
inputs: [input_x]
outputs: [output_y]
signatures:
  - {input_x: [bfloat16, float16, float32, int32, int8, uint8], output_y: input_x}
compute: output_y = trunc(input_x)
chips:
  ascend950:
    dynamic_format: false
    extend: {opFile.value: trunc_apt}
  ascend910b: &ascend910b
    only: {input_x: [bfloat16, float16, float32]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {input_x: [float16, float32]}
