#pragma once
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <vector>

#define __global__
#define __vector__
#define __mix__(cubes, vectors)
#define __schedmode__(mode)
#define GM_ADDR uint8_t*

// The test sets it.
extern "C" {
[[gnu::weak]] void (*mockKernel)(const char* name, void* stream, void** pointers);
}

template <typename... Parameters, typename... Given>
void MockLaunch(const char* name, void (*)(Parameters...), uint32_t, uint32_t, void* stream, Given... given)
{
    static_assert(std::is_same_v<std::tuple<Parameters...>, std::tuple<Given...>>);
    std::vector<void*> pointers;
    const auto add = [&](const auto& argument) {
        if constexpr (std::is_convertible_v<decltype(argument), void*>) pointers.push_back(argument);
    };
    (add(given), ...);
    mockKernel(name, stream, pointers.data());
}
