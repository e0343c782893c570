#include "unit.h"

#include "machine/buffers.h"
#include "machine/order.h"
#include "machine/scheduler.h"

namespace opsmith::cube {
namespace {

constexpr int64_t RESULT_FRACTAL_BYTES = FRACTAL_ROWS * RESULT_ROW_BYTES;
constexpr int KEEPS_FLAG = 2, FLIPS_FLAG = 3;

int64_t offsetOf(const View& view) { return view.address - core->memory(spaceOf(view)).bytes.data; }

Bytes beside(const Call& call, std::optional<Scratch>& side, const char* what, const View& operand, int64_t ratio,
             int64_t size)
{
    const Space space = spaceOf(operand);
    const int64_t capacity = setup.capacity[int(space)] / ratio, start = offsetOf(operand) / ratio;
    if (!side) markUndefined(side.emplace(capacity).bytes(), capacity);
    Bytes bytes = side->bytes();
    bytes.place = placeCalled(text("the %s of %s", what, SPACE_NAMES[int(space)]));
    if (start >= 0 && start + size <= capacity) return bytes + start;
    fault("outside_buffer", call.site,
          "%s uses bytes {n:%ld} to {n:%ld} of %s, which hold {n:%ld} B; use a smaller tile", call.name, start,
          start + size, nameOf(bytes.place), capacity);
    return {};
}

}  // namespace

Unit& unit()
{
    if (!core->cubeUnit) core->cubeUnit = std::make_shared<Unit>();
    return *core->cubeUnit;
}

Registers& registers() { return unit().registers; }
void clearUnitFlags() { unit().unitFlags.clear(); }

Bytes scalesOf(const Call& call, const View& operand, int64_t size)
{
    std::optional<Scratch>& side = spaceOf(operand) == Space::L0A ? unit().leftScales : unit().rightScales;
    return beside(call, side, "scales", operand, BYTES_FOR_EACH_SCALE, size);
}

Bytes sparseIndicesOf(const Call& call, const View& operand, int64_t size)
{
    return beside(call, unit().sparseIndices, "sparse indices", operand, BYTES_FOR_EACH_INDEX, size);
}

void refuseForm(const char* form, Site site)
{
    fault("not_modelled", siteId(site), "%s is not modelled; docs/cube.md lists what is", form);
    stopCore();
}

bool runsOnCube(const char* name, Site site)
{
    if (!core->role.isCube) skipOnThisCore(name, siteId(site));
    return core->role.isCube;
}

bool isIn(const Call& call, const View& view, const char* role, std::initializer_list<Space> spaces)
{
    const Buffer* buffer = bufferOf(view, call.name, call.site);
    if (!buffer) return false;
    if (std::count(spaces.begin(), spaces.end(), buffer->space)) return true;
    std::string wanted;
    for (Space space : spaces) wanted += text("%s%s", wanted.empty() ? "" : " or ", SPACE_NAMES[int(space)]);
    fault("wrong_position", call.site, "%s takes its %s in %s, but %s is in %s; give it another TPosition", call.name,
          role, wanted.c_str(), nameOf(buffer->place), SPACE_NAMES[int(buffer->space)]);
    return false;
}

bool isAtMost(const Call& call, const char* name, int64_t value, int64_t limit)
{
    if (value <= limit) return true;
    fault("invalid_argument", call.site, "%s is given %s of {n:%ld}, but it is at most {n:%ld}; split the call",
          call.name, name, value, limit);
    return false;
}

UnitFlagWait::UnitFlagWait(const Call& call, int mode, const View& view, const Span& span)
    : call(call), flips(mode == FLIPS_FLAG)
{
    if (!mode) return;
    if (mode != KEEPS_FLAG && mode != FLIPS_FLAG) {
        fault("invalid_argument", call.site, "%s is given a unitFlag of %d; it is 0, 2 or 3", call.name, mode);
        return;
    }
    std::vector<UnitFlag>& all = unit().unitFlags;
    all.resize(setup.capacity[int(Space::L0C)] / RESULT_FRACTAL_BYTES);
    const bool needsFull = call.pipe == FIXPIPE;
    const Clock* learnt = nullptr;
    for (int64_t run = 0; run < span.rows; ++run) {
        const int64_t start = offsetOf(view) + span.offset + run * span.pitch;
        const int64_t end = std::min<int64_t>(divideUp(start + span.bytes, RESULT_FRACTAL_BYTES), all.size());
        for (int64_t index = std::max(start, int64_t(0)) / RESULT_FRACTAL_BYTES; index < end; ++index) {
            UnitFlag& flag = *flags.emplace_back(&all[index]);
            if (flag.clock && flag.clock.get() != learnt) acquire(call.pipe, *(learnt = flag.clock.get()));
            if (flag.isFull == needsFull) continue;
            if (needsFull) {
                fault("unit_flag_never_set", call.site,
                      "%s waits for ever for byte {n:%ld} of L0C to be full; give the last Mmad on it a unitFlag of 3",
                      call.name, index * RESULT_FRACTAL_BYTES);
            } else {
                fault("unit_flag_never_set", call.site,
                      "%s waits for ever for byte {n:%ld} of L0C, which is full since {at:%u}; give all but the last "
                      "Mmad "
                      "a unitFlag of 2, and take all of the result out with a unitFlag of 3",
                      call.name, index * RESULT_FRACTAL_BYTES, flag.site);
            }
            stopCore();
        }
    }
}

void UnitFlagWait::pass()
{
    if (!flips) return;
    const UnitFlag flipped = {call.pipe == CUBE, call.site, std::make_shared<Clock>(release(call.pipe))};
    for (UnitFlag* flag : flags) *flag = flipped;
}

}  // namespace opsmith::cube
