// The host's library in a program, which has a chip to ask about but no operator to register.
#include "opsmith/platform.h"
#include "opsmith/registration.h"
#include "opsmith/tiling_data.h"

namespace opsmith {

// From machine/setup.h, whose other names clash with the host's.
const std::vector<std::vector<std::string>>& setupLines(const char* key);

Functions& functionsOf(const char*)
{
    static Functions unused;
    return unused;
}

bool declareField(const char*, const char*, const char*, size_t) { return true; }
bool declareTilingStruct(const char*, const char*) { return true; }

static const bool knowsChip = [] {
    call.platform = new fe::PlatFormInfos;
    for (const auto& entry : setupLines("platform")) call.platform->sections[entry[0]][entry[1]] = entry[2];
    return true;
}();

}  // namespace opsmith
