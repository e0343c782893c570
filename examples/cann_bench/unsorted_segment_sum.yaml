op: UnsortedSegmentSum
description: Adds each row of data to the row of y that segment_ids names.
inputs:
  - {name: data, dtype: [float16, float32, bfloat16, int32, int64, bfloat16, float32, float16]}
  - {name: segment_ids, dtype: [int32, int32, int64, int32, int64, int32, int64, int64]}
outputs:
  - {name: y, dtype: data}
attrs:
  num_segments: int
compute: |
  rows = reshape(widen(data), [len(data), -1])
  ids = broadcast_to(segment_ids[:, None], rows.shape)
  sums = put_along_axis(zeros([num_segments, rows.shape[1]], rows.dtype), ids, rows, 0, "add")
  y = cast(reshape(sums, [num_segments] + data.shape[1:]), y.dtype)
chips: [ascend950, ascend910b]
