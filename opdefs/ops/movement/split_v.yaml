op: SplitV
description: Cuts a tensor along an axis into pieces of given sizes; -1 takes the rest.
origin: cann
inputs:
  - x
  - {name: size_splits, value_depend: optional}
  - {name: split_dim, value_depend: optional}
outputs:
  - {name: y, kind: dynamic}
attrs:
  num_split: {type: int, default: 0}
signatures:
  - {x: [int32, uint32, int64, uint64, int16, uint16, float16, bfloat16, float32, int8, uint8,
     bool], size_splits: [int32, int64], split_dim: [int32, int64], y: x}
require:
  - split_dim.size == 1, "split_dim holds one axis"
  - num_split in (0, size_splits.size), "num_split is the number of sizes"
compute: y = split(x, sizes=size_splits.tolist(), axis=int(split_dim))
chips:
  ascend950:
    dynamic_format: unset
    need_check_support: unset
    precision_reduce: unset
    extend: {opFile.value: split_v_apt}
  ascend910b: &ascend910b
    only: {x: [int64, float16, bfloat16, float32, int8, uint8]}
  ascend910_93: *ascend910b
  ascend310p:
    only: {x: [int64, float16, float32, int8, uint8]}
tensorflow: SplitV
