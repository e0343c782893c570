// What comes before each source of a program that holds kernels. It is precompiled for each chip.
#ifndef OPSMITH_PROGRAM_H
#define OPSMITH_PROGRAM_H

#include "opsmith/ascendc.h"

// Nearly every `main` wants some of these, and they are slow to read.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "opsmith/acl/acl.h"
#include "opsmith/acl/launch.h"
#include "opsmith/c_api/arrays.h"

// As in CANN, a file that has host code too has DT_FLOAT and its kin in AscendC, and not as macros.
#include "opsmith/dtype_table.h"
#include "opsmith/no_dtype_macros.h"

namespace AscendC {
#define OPSMITH_DTYPE_CODE(name, code, bits) name = code,
enum { OPSMITH_DTYPES(OPSMITH_DTYPE_CODE) };
}  // namespace AscendC

// program/rewrite.py reads these markers, and removes them.
#undef __aicore__
#undef __kfc_workspace__
#define __aicore__ __opsmith_device__
#define __kfc_workspace__ __opsmith_workspace__
#define __schedmode__(mode)

// No build generates these for a program, so the struct is the one that the kernel registers.
#undef REGISTER_TILING_DEFAULT
#undef GET_TILING_DATA
#define REGISTER_TILING_DEFAULT(Struct) using OpsmithTiling = Struct
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(OpsmithTiling, name, tiling)
#define TILING_KEY_VAR opsmith::acl::tilingKey

// The global printf is the device's too, which takes half and bfloat16 for %f.
template <typename... Values,
          typename = std::enable_if_t<(AscendC::SupportType<Values, half, bfloat16_t>() || ... || false)>>
int printf(const char* format, Values... values)
{
    return printf(format, opsmith::printable(values)...);
}

#endif
