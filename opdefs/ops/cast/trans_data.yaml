op: TransData
origin: cann
description: Moves a tensor to another layout, padding a blocked one with zeros.
inputs: [src]
outputs: [dst]
attrs:
  src_format: {type: str, format_of: src}
  dst_format: {type: str, format_of: dst}
  src_subformat: {type: int, default: 0}
  dst_subformat: {type: int, default: 0}
  groups: {type: int, default: 1}
sets:
  common: [float16, bfloat16, float32, int8, uint8, int32, uint32]
  words: [float32, int32]
  bytes: [int8, uint8]
signatures:
  - {src: common, dst: src@FRACTAL_NZ}
  - {src: common@FRACTAL_NZ, dst: src@ND}
  - {src: [common@NCHW, common@NHWC], dst: src@NC1HWC0}
  - {src: common@NC1HWC0, dst: [src@NCHW, src@NHWC]}
  - {src: [common@NCDHW, common@NDHWC], dst: src@NDC1HWC0}
  - {src: common@NDC1HWC0, dst: [src@NCDHW, src@NDHWC]}
  - {src: [common@NCHW, common@HWCN], dst: src@FRACTAL_Z}
  - {src: common@FRACTAL_Z, dst: [src@NCHW, src@HWCN]}
  - {src: [common@NCDHW, common@DHWCN], dst: src@FRACTAL_Z_3D}
  - {src: common@FRACTAL_Z_3D, dst: [src@NCDHW, src@DHWCN]}
  # The graph engine's own format transfers.
  - {src: common@NCHW, dst: src@NHWC}
  - {src: common@NHWC, dst: src@NCHW}
  # The rest of the open ascend950 definition.
  - {src: [int16, uint16, hifloat8, float8_e4m3fn, float4_e2m1, float4_e1m2], dst: src@FRACTAL_NZ}
  - {src: [float32, int32, uint32], dst: src@FRACTAL_NZ_C0_16}
  - {src: [float32, float4_e2m1], dst: src@FRACTAL_NZ_C0_32}
  - {src: [float8_e4m3fn@FRACTAL_NZ, float4_e2m1@FRACTAL_NZ], dst: src@ND}
  - {src: [words@FRACTAL_NZ_C0_2, words@FRACTAL_NZ_C0_4], dst: src@ND}
  - {src: [words@FRACTAL_NZ_C0_16, bytes@FRACTAL_NZ_C0_16], dst: src@ND}
  - {src: [words@FRACTAL_NZ_C0_32, bytes@FRACTAL_NZ_C0_32, float4_e2m1@FRACTAL_NZ_C0_32], dst: src@ND}
require:
  - src_subformat == dst_subformat == 0, "sub-formats are not simulated; leave them at 0"
  - groups == 1, "grouped layouts are not simulated; leave groups at 1"
  - src_format not in ("NCHW", "NHWC", "HWCN", "NCDHW", "NDHWC", "DHWCN")
    or src.origin_format in ("ND", src_format), "src_format names the format of src"
compute: dst = to_format(src, dst_format, src_format)
chips:
  ascend950:
    inferred: The open definition has only FRACTAL_NZ; the rest are from its README and the graph engine.
    extend: {opFile.value: trans_data_apt}
    precision_reduce: unset
  ascend910b: &ascend910b
    inferred: &readme The definition is not public; the rows are from its README and the graph engine.
    only:
      src: common
      where: &listed >-
        src.format not in [FRACTAL_NZ_C0_2, FRACTAL_NZ_C0_4, FRACTAL_NZ_C0_16, FRACTAL_NZ_C0_32]
        and dst.format not in [FRACTAL_NZ_C0_16, FRACTAL_NZ_C0_32]
  ascend910_93: *ascend910b
  ascend310p: &ascend310p
    inferred: *readme
    only: {src: [float16, float32, int8, uint8, int32, uint32], where: *listed}
  ascend310b: *ascend310p
  ascend910: *ascend310p
