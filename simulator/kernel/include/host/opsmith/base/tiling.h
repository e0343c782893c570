// opbase's small helpers for tiling functions.
#pragma once
#include "opsmith/host.h"

namespace Ops::Base {

inline bool IsRegbaseSocVersion(const gert::TilingContext*)
{
    return opsmith::chip().GetCurNpuArch() == NpuArch::DAV_3510;
}
inline bool IsRegbaseSocVersion(const gert::TilingParseContext*)
{
    return opsmith::chip().GetCurNpuArch() == NpuArch::DAV_3510;
}

// Only declared, since one of ATVOSS's headers defines it too.
const gert::Shape& EnsureNotScalar(const gert::Shape& shape);

}  // namespace Ops::Base
