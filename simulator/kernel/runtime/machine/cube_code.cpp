#include "cube_code.h"

#include <map>
#include <string>

// The linker defines these two for the section that holds each kernel from which a call of the cube can be reached.
extern "C" [[gnu::weak]] const char __start_opsmith_cube_users[], __stop_opsmith_cube_users[];

namespace opsmith {

static std::map<std::string, KernelCode>& offered()
{
    static std::map<std::string, KernelCode> codes;
    return codes;
}

bool offerToCubes(const char* name, KernelCode code) { return offered().emplace(name, code).second; }

KernelCode cubeCodeOf(const char* name)
{
    auto found = offered().find(name);
    return found == offered().end() ? nullptr : found->second;
}

BlockCores coresFor(BlockCores stated, KernelCode onCube)
{
    if (!onCube) return {0, 1};
    if (stated.cubes || stated.vectors) return stated;
    const char* address = reinterpret_cast<const char*>(onCube);
    const bool callsCube = address >= __start_opsmith_cube_users && address < __stop_opsmith_cube_users;
    return callsCube ? BlockCores{1, 2} : BlockCores{0, 1};
}

}  // namespace opsmith
