#include "function.h"

#include "byte_numbers.h"
#include "known_functions.h"
#include "machine/buffers.h"
#include "machine/scalar.h"
#include "machine/scheduler.h"
#include "timing/calls.h"

namespace opsmith::reg {

std::vector<HeldTail> heldTails;
int squeezedForStore;
FunctionTime functionTime;

namespace {

constexpr const char* SIDE_NAMES[] = {"VEC_STORE", "VEC_LOAD", "SCALAR_STORE", "SCALAR_LOAD"};
constexpr uint32_t MAX_NUMBER = 1U << 30;

constexpr bool isLoad(Side side) { return side == VECTOR_LOAD || side == SCALAR_LOAD; }
constexpr bool isScalar(Side side) { return side == SCALAR_STORE || side == SCALAR_LOAD; }

struct Made {
    SiteId site;
    int32_t start;  // in the unified buffer
    const Vector* vector;
    uint16_t declaredAt;
};

// Accesses are numbered through the whole run. A vector function never yields, so the cores share all this.
uint32_t latestNumber, latestBeforeFunction;
std::vector<Made> madeInFunction;
uint32_t latestOfSide[SIDES];
uint32_t barriers[SIDES][SIDES];  // the latest number before a LocalMemBar from one side to another
ByteNumbers latestAtByte[SIDES];
bool isRace[256];  // by Origin
Call runningFunction;
uint64_t functionStart;
int64_t elementsBefore;

const Made& madeAs(uint32_t number) { return madeInFunction[number - latestBeforeFunction - 1]; }

// To the rest of the core a function's accesses are all one call, so a line's run of them is reported once it ends.
struct Sweep {
    Call call;
    Use use;
    int32_t buffer;
    int64_t low, high;  // within the buffer
};
Sweep sweeps[32];
uint32_t openSweeps;  // a bit for each

void report(const Sweep& sweep)
{
    access(sweep.call, viewOf(sweep.buffer), {sweep.low, sweep.high - sweep.low}, sweep.use, 1);
}

void addToSweep(const Sweep& added)
{
    const uint32_t index = added.call.site % std::size(sweeps);
    Sweep& open = sweeps[index];
    if (openSweeps >> index & 1) {
        if (open.call.site == added.call.site && open.buffer == added.buffer && open.use == added.use &&
            added.low <= open.high && open.low <= added.high) {
            open.low = std::min(open.low, added.low);
            open.high = std::max(open.high, added.high);
            return;
        }
        report(open);
    }
    open = added;
    openSweeps |= 1U << index;
}

void restartNumbers()
{
    for (ByteNumbers& numbers : latestAtByte) numbers.open();
    latestNumber = 0;
    std::fill_n(latestOfSide, SIDES, 0);
}

void startOrder()
{
    if (!latestAtByte[0].isOpen() || latestNumber > MAX_NUMBER) restartNumbers();
    latestBeforeFunction = latestNumber;
    madeInFunction.clear();
    std::fill_n(&barriers[0][0], SIDES * SIDES, latestNumber);
}

std::string describeRace(const Call& call, Place place, Side side, Side earlier, SiteId earlierSite)
{
    return text(
        "%s %s %s while the %s at {at:%u} may still be %s it; put LocalMemBar<MemType::%s, MemType::%s> between them",
        call.name, isLoad(side) ? "reads" : "writes", nameOf(place), isLoad(earlier) ? "load" : "store", earlierSite,
        isLoad(earlier) ? "reading" : "writing", SIDE_NAMES[earlier], SIDE_NAMES[side]);
}

// As viewOfPointer, but quick for a pointer that names its buffer, and with no size.
View startOf(uintptr_t address)
{
    const uintptr_t index = (address >> ZONE_BITS) - 1;
    if (index >= core->taggedBuffers.size()) return viewOfPointer(reinterpret_cast<const void*>(address));
    return {reinterpret_cast<uint8_t*>(address % LOCAL_END), 0, core->taggedBuffers[index]};
}

void checkPointerInFunction(uint8_t* address, int64_t size, Use use, SiteId site)
{
    if (!core->registers.openVectorFunctions || uintptr_t(address) >= GLOBAL_START ||
        viewOfPointer(address).buffer == NO_BUFFER) {
        return checkScalarPointer(address, size, use, site);
    }
    Step step("a raw pointer", site);
    Transfer(step, use == Use::READ ? SCALAR_LOAD : SCALAR_STORE, address, nullptr, 1).touch(size);
    mapAlias(uintptr_t(address));
}

}  // namespace

VectorFunction::VectorFunction(Site site)
{
    if (core->registers.openVectorFunctions++) return;
    runningFunction = beginCall("a vector function", VECTOR, site);
    functionTime.drain();
    functionStart = functionTime.end;
    elementsBefore = core->work.vectorElements;
    isOnlyTimed = setup.isTimeOnly;
    ++core->work.vectorCalls;
    startOrder();
    openSweeps = 0;
    heldTails.clear();
    squeezedForStore = -1;
    checkPointer = checkPointerInFunction;
}

bool VectorFunction::isKnown(const Argument* arguments, int count) const
{
    const FunctionCost* cost = knownCost(arguments, count);
    if (cost) {
        functionTime.end += 2 * cost->cycles;
        core->work.vectorElements += cost->elements;
    }
    return cost;
}

VectorFunction::~VectorFunction()
{
    if (--core->registers.openVectorFunctions) return;
    checkPointer = checkScalarPointer;
    const int64_t cycles = (functionTime.end - functionStart) / 2;
    timing::spend(runningFunction, timing::costs.functionStartup + cycles);
    keepCost({cycles, core->work.vectorElements - elementsBefore});
    for (; openSweeps; openSweeps &= openSweeps - 1) report(sweeps[__builtin_ctz(openSweeps)]);
    for (const HeldTail& tail : heldTails) {
        fault("missing_unaligned_post", tail.site,
              "%s holds back its last %ld B, and the vector function ends without them; call StoreUnAlignPost after it",
              tail.name, tail.end % BLOCK_BYTES);
    }
}

void orderSides(Side first, Side second)
{
    barriers[first][second] = latestNumber;
    functionTime.drain();
}

Transfer::Transfer(Step& step, Side side, const void* address, const Vector* vector, int alignment)
    : step(step), side(side), vector(vector), alignment(alignment)
{
    if (!core->registers.openVectorFunctions) {
        fault("outside_vector_function", step.call.site,
              "%s is called outside a vector function; put it in __VEC_SCOPE__, or in a function marked __simd_vf__",
              step.call.name);
        beginCall(step.call.name, VECTOR, step.call.site);
        startOrder();
    }
    if (step.cost.unit == ARITHMETIC) step.cost = isLoad(side) ? loadCost() : storeCost();
    number = latestOfSide[side] = ++latestNumber;
    madeInFunction.push_back({step.call.site, 0, vector, vector ? vector->declaredAt : uint16_t(0)});
    if (side == VECTOR_LOAD) step.after = {number, std::max(step.after.store, barriers[VECTOR_STORE][side])};

    // The chip's addresses have 32 bits, so an offset that wraps around leads backward.
    view = startOf(uintptr_t(address) & ~(LOCAL_END - (1ULL << 32)));
    if (view.buffer == NO_BUFFER || core->buffers[view.buffer].space != Space::UB) {
        view.buffer = NO_BUFFER;
        return;
    }
    const Buffer& buffer = core->buffers[view.buffer];
    start = view.address - core->memory(Space::UB).bytes.data;
    madeInFunction.back().start = start;
    low = buffer.start - start;
    high = low + buffer.bytes;
    place = buffer.place;
}

void Transfer::reach(int64_t first, int64_t end)
{
    const Call& call = step.call;
    if (view.buffer == NO_BUFFER) {
        return fault("no_memory", call.site, "%s is given an address outside the unified buffer; take it from %s",
                     call.name, "a LocalTensor's GetPhyAddr");
    }
    if (start & (alignment - 1)) {
        fault("misaligned", call.site,
              "%s %s %s from byte offset {n:%ld}, which is not a multiple of %d B; align it, or use %s", call.name,
              isLoad(side) ? "reads" : "writes", nameOf(place), -low, alignment,
              isLoad(side) ? "LoadUnAlign" : "StoreUnAlign");
    }
    // A tail may hang into the memory that the chip reserves past the unified buffer.
    constexpr int64_t RESERVED_BYTES = 8192;
    if (side == VECTOR_LOAD && start + first >= 0 && start + end <= setup.capacity[int(Space::UB)] + RESERVED_BYTES) {
        first = std::max(first, low);
        end = std::min(end, high);
        if (first >= end) return;
    }
    const Use use = isLoad(side) ? Use::READ : Use::WRITE;
    const LocalMemory& memory = core->memory(Space::UB);
    const bool isSkipped = setup.isTimeOnly && use == Use::WRITE;
    if (first >= low && end <= high && start + end <= memory.poisoned && core->registers.openVectorFunctions &&
        !isSkipped) {
        addToSweep({call, use, view.buffer, first - low, end - low});
        bytes = memory.bytes + start;
        bytes.place = place;
        return;
    }
    view.bytes = roomIn(view);
    const Bytes reached = access(call, view, {first, end - first}, use, 1);
    bytes = reached ? reached + -first : reached;
}

uint32_t Transfer::knownEnd(Side earlier) const
{
    if (isScalar(side) && isScalar(earlier)) return latestNumber;
    const uint32_t awaited = earlier == VECTOR_LOAD ? step.after.load : step.after.store;
    return std::max(barriers[earlier][side], side == VECTOR_STORE && !isScalar(earlier) ? awaited : 0);
}

bool Transfer::mayRace(Side earlier, int64_t offset, int size) const
{
    const uint32_t known = knownEnd(earlier);
    return latestOfSide[earlier] > known &&
           latestAtByte[earlier].greatestNear(start + offset, start + offset + size) > known;
}

template <typename Race>
void Transfer::findRaces(Side earlier, int64_t offset, int size, Race race)
{
    if (!mayRace(earlier, offset, size)) return;
    const uint32_t known = knownEnd(earlier);
    auto numberAt = [&](int at) { return latestAtByte[earlier].at(start + offset + at); };
    for (int at = 0, end; at < size; at = end) {
        const uint32_t found = numberAt(at);
        for (end = at + 1; end < size && numberAt(end) == found;) ++end;
        if (found <= known || found == number) continue;
        const Made& made = madeAs(found);
        if (!vector || made.vector != vector || made.declaredAt != vector->declaredAt) {
            race(made, at, end - at);
        } else if (side == VECTOR_LOAD) {
            step.after.store = std::max(step.after.store, found);
        }
    }
}

void Transfer::reportRacesWith(Side earlier, int64_t offset, int size)
{
    findRaces(earlier, offset, size, [&](const Made& made, int, int) {
        // A load has no mask. Where a short store lands well behind its start, it has probably only hung over.
        const bool isOverhang = earlier == VECTOR_LOAD && side == VECTOR_STORE && size < VECTOR_BYTES / 2 &&
                                start + offset - made.start >= std::max(size, BLOCK_BYTES);
        const char* rule = isOverhang ? "early_overwrite" : "missing_local_barrier";
        if (!firstTime(rule, step.call.site)) return;
        logFault(rule, step.call.site, reportingCore,
                 describeRace(step.call, place, side, earlier, made.site) +
                     (isOverhang ? ", unless a mask leaves those lanes of the load out" : ""));
    });
}

void Transfer::taintUnordered(const Bytes& to, int64_t offset, int size)
{
    auto describe = [](const Call& call, Place place, int64_t store) {
        return describeRace(call, place, VECTOR_LOAD, Side(store >> 32), SiteId(store));
    };
    for (Side earlier : {VECTOR_STORE, SCALAR_STORE}) {
        findRaces(earlier, offset, size, [&](const Made& made, int at, int length) {
            const Origin origin =
                originFor(step.call.site, place, describe, step.call, int64_t(earlier) << 32 | made.site);
            // The last origin is shared by everything that comes too late for one of its own.
            isRace[origin] = origin < 255;
            taint(to + at, length, origin);
        });
    }
}

void Transfer::reportRaces(const Bytes& used, int size)
{
    if (!hasJunk(used, size)) return;
    Origin reported = 0;
    for (int at = 0; at < size; ++at) {
        const Origin origin = used.origin[at];
        if (!used.junk[at] || !isRace[origin]) continue;
        used.junk[at] = 0;
        if (origin != reported)
            fault("missing_local_barrier", junkRead(origin).site, "%s", junkRead(origin).message.c_str());
        reported = origin;
    }
}

void Transfer::record(int64_t offset, int size)
{
    latestAtByte[side].set(start + offset, start + offset + size, number);
}

Origin Transfer::originOutside(int64_t offset) const
{
    auto describe = [](const Call& call, Place place, int64_t at) {
        return text("%s reads byte {n:%ld} of %s, which is outside it", call.name, at, nameOf(place));
    };
    return originFor(step.call.site, place, describe, step.call, offset - low);
}

void Transfer::read(const Bytes& to, int64_t offset, int size)
{
    const int64_t first = std::max(offset, low), end = std::min(offset + size, high);
    if (!bytes || end - first < size)
        markUndefined(to, size, originOutside(offset < low ? offset : std::max(offset, high)));
    if (!bytes || first >= end) return;
    move(step.call, to + (first - offset), bytes + first, end - first);
    taintUnordered(to + (first - offset), first, end - first);
    record(first, end - first);
}

Bytes Transfer::contents(int64_t offset, int size, Room& room)
{
    if (!bytes || offset < low || offset + size > high || mayRace(VECTOR_STORE, offset, size) ||
        mayRace(SCALAR_STORE, offset, size) || hasJunk(bytes + offset, size)) {
        read(room.bytes(), offset, size);
        return room.bytes();
    }
    record(offset, size);
    Bytes own = bytes + offset;
    own.isClean = true;
    return own;
}

void Transfer::write(int64_t offset, const Bytes& from, int size)
{
    if (!bytes) return;
    for (Side earlier : {VECTOR_STORE, VECTOR_LOAD, SCALAR_STORE, SCALAR_LOAD}) {
        if (mayRace(earlier, offset, size)) reportRacesWith(earlier, offset, size);
    }
    record(offset, size);
    copyBytes(bytes + offset, from, size);
    if (!from.isClean) reportRaces(bytes + offset, size);
}

void Transfer::skip(int size)
{
    if (view.buffer != NO_BUFFER && low <= 0 && high > 0) reach(0, std::min<int64_t>(size, high));
}

void Transfer::touch(int size)
{
    ++core->work.scalarAccesses;
    timing::usesLocalScalars = true;
    reach(0, size);
    if (!bytes) stopCore();
    reportRacesWith(VECTOR_STORE, 0, size);
    record(0, size);
    if (side == SCALAR_STORE) {
        reportRacesWith(VECTOR_LOAD, 0, size);
        markDefined(bytes, size);
    } else if (hasJunk(bytes, size)) {
        noteScalarJunk(step.call, bytes, -low);
    }
}

}  // namespace opsmith::reg
