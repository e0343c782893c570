// What program/rewrite.py makes of a launch, and of the kernel that it starts:
//
//   add<<<8, 0, stream>>>(x, n)          (configure({8, 0, stream}), add(x, n))
//   __global__ void add(T* x, int n)     void add(T* x, int n) { start(..., {x, n}, [x, n] { the body }); }
#pragma once
#include <initializer_list>
#include <type_traits>
#include <typeinfo>

#include "opsmith/abi/simt.h"

namespace opsmith::acl {

// One of the arguments between <<< and >>>: a number, a stream or a dim3.
struct LaunchArgument {
    template <typename T>
    LaunchArgument(const T& value)
    {
        if constexpr (std::is_class_v<T> && !std::is_convertible_v<T, uint64_t> && !std::is_convertible_v<T, void*>) {
            x = value.x;
            y = value.y;
            z = value.z;
        } else if constexpr (std::is_convertible_v<T, uint64_t>) {
            x = value;
        } else {
            x = uintptr_t(static_cast<const void*>(value));
        }
    }
    uint64_t x, y = 1, z = 1;
};

// It holds for the next kernel that this thread calls.
void configure(std::initializer_list<LaunchArgument> arguments, OPSMITH_SITE);

struct Parameter {
    template <typename T>
    Parameter(const char* name, const T& value, bool isWorkspace = false) : name(name), isWorkspace(isWorkspace)
    {
        if constexpr (std::is_pointer_v<T>) {
            using Element = std::remove_cv_t<std::remove_pointer_t<T>>;
            pointer = (const uint8_t*)value;
            if constexpr (std::is_arithmetic_v<Element> || std::is_convertible_v<Element, float>)
                elementBytes = sizeof(Element);
        }
    }
    const char* name;
    bool isWorkspace;
    const uint8_t* pointer = nullptr;
    int elementBytes = 1;
};

// A pointer into the host's memory becomes one to nothing, so that only its use is a fault.
const void* seenFromDevice(const char* parameter, const void* pointer);

template <typename T>
T passed(const char* parameter, const T& value)
{
    if constexpr (std::is_pointer_v<T> && !std::is_function_v<std::remove_pointer_t<T>>) {
        return (T)seenFromDevice(parameter, (const void*)value);
    } else {
        return value;
    }
}

using ThreadRunner = void (*)(simt::Dim3 grid, simt::Dim3 threads, int64_t dynamicBytes, simt::Task task, Site site);

// What a kernel's qualifiers say. Both counts are 0 where they name no kind of core.
struct Cores {
    int cubes, vectors;
    bool mayBeSimt;
};

struct Kernel {
    const char* name;
    Site site;
    Cores cores;
    ThreadRunner runThreads;  // null on a chip without SIMT
    simt::Task body;
    size_t closureBytes;
    const char* bodyName;  // under which the cube's build of the same body is offered
};

void launchKernel(const Kernel& kernel, std::initializer_list<Parameter> parameters);

// What TILING_KEY_IS compares with.
extern uint64_t tilingKey;
// Memory that the host may also reach through its own pointers.
void* allocateShared(size_t bytes, Site site);
void freeShared(void* pointer, Site site);

#ifdef __NPU_ARCH__
// Each core, and each thread, may change its own copy of the parameters.
template <typename Body>
[[gnu::no_sanitize("thread")]] void runBody(const void* closure)
{
    Body body = *static_cast<const Body*>(closure);
    body();
}

template <typename Body>
const bool isOfferedToCubes = offerToCubes(typeid(Body).name(), runBody<Body>);

// The host never calls the cube's build of this. It is there to offer the body as the program starts.
template <bool isOnCube, typename Body>
void start(const char* name, Site site, Cores cores, std::initializer_list<Parameter> parameters, const Body& body)
{
    if constexpr (isOnCube) watch(&isOfferedToCubes<Body>);
    const ThreadRunner runThreads = __NPU_ARCH__ == 3510 ? simt::runBlockOfGrid : nullptr;
    launchKernel({name, site, cores, runThreads, {runBody<Body>, &body}, sizeof body, typeid(Body).name()}, parameters);
}
#endif

}  // namespace opsmith::acl
