#include "opsmith/c_api/arrays.h"

#include "machine/memory.h"

namespace opsmith::c_api {

void* declaredArray(Space space, const char* name, int64_t bytes, Site site)
{
    constexpr int64_t ALIGNMENTS[SPACES] = {32, 32, 512, 512, 1024, 64, 128};
    const Place place = placeCalled(text("'%s'", name));
    const SiteId declaration = siteId(site);
    for (size_t index = 0; index < core->buffers.size(); ++index) {
        const Buffer& buffer = core->buffers[index];
        const bool isSame = buffer.site == declaration && (!bytes || buffer.bytes == wholeBlocks(bytes));
        if (buffer.place == place && isSame) return pointerTo(viewOf(index));
    }
    const int64_t alignment = ALIGNMENTS[int(space)];
    const int64_t start = divideUp(core->memory(space).allocated, alignment) * alignment;
    const View view = viewAt(space, start, bytes ? bytes : std::max(setup.capacity[int(space)] - start, 0L), site);
    core->buffers[view.buffer].place = place;
    // Unlike a tensor's, its size is no mere label.
    if (space == Space::UB && bytes > setup.capacity[int(space)]) core->memory(space).overflowSite = declaration;
    return pointerTo(view);
}

}  // namespace opsmith::c_api
