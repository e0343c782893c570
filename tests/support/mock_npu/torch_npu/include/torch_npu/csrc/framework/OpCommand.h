#pragma once
#include <functional>
#include <string>

namespace at_npu::native {
struct OpCommand {
    static void RunOpApi(const std::string&, std::function<int()> launch) { launch(); }
};
}  // namespace at_npu::native
