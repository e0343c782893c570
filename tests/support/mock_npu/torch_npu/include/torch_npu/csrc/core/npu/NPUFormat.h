#pragma once

namespace at_npu::native {
inline int64_t get_npu_format(const at::Tensor&) { return 2; }
inline at::Tensor npu_format_cast(const at::Tensor& tensor, int64_t) { return tensor; }
}  // namespace at_npu::native
