#include "overflow.h"

#include "scheduler.h"

namespace opsmith {

int overflowingDivisions;

// The latest overflows that one core has had in a row.
static struct {
    int64_t launch, core, count;
} streak;

// A value cannot be followed through the kernel's own C++, and hashes wrap on purpose. So an overflow counts only if
// the wrapped value could have given the offset: as the start of a share, or for one element exactly. A core's first
// overflow is seldom a hash's, and may be the start of a share for one element too.
void checkWrappedOffset(const Call& call, Place tensor, int64_t offset, int64_t size, Use use)
{
    const int64_t value = core->wrappedValue;
    const bool isFarBelow = offset < 0 && value < 0;
    const bool isStart = value >= 0 && value <= offset, isFirst = streak.count == 1;
    const bool fits = call.pipe != SCALAR || (isFirst && !core->hasReadData) ? isStart : offset == value * size;
    if (!isFarBelow && !fits) return;
    // Arithmetic on the data itself may wrap too, and then 0 is a common result.
    const bool isCertain = isFarBelow || !core->hasReadData;
    if (isCertain || call.pipe != SCALAR || (isFirst && use == Use::READ)) {
        fault(isCertain ? "offset_overflow" : "signed_overflow", core->wrappedSite,
              "a 32-bit overflow here gives {n:%ld}, and then %s at {at:%u} goes to byte {n:%ld} of %s; compute "
              "offsets in int64_t",
              value, call.name, call.site, offset, nameOf(tensor));
    }
    core->wrappedSite = NO_SITE;
}

namespace {

// What -fsanitize=signed-integer-overflow passes. Its library is never linked.
struct Operation {
    const char* file;
    uint32_t line, column;
    const struct {
        uint16_t kind, info;  // twice the logarithm of the width in bits, plus one if it is signed
    }* type;
};

void noteOverflow(const Operation& operation, uint32_t result, const void* returnAddress)
{
    if (!core || operation.type->info / 2 != 5) return;
    core->wrappedSite = siteOfReturn(returnAddress);
    core->wrappedValue = result;
    if (streak.launch != launchNumber() || streak.core != core->index) streak = {launchNumber(), core->index, 0};
    ++streak.count;
}

}  // namespace

#define OPSMITH_OVERFLOW(name, symbol)                                                                    \
    extern "C" void __ubsan_handle_##name##_overflow(const void* operation, uintptr_t a, uintptr_t b)     \
    {                                                                                                     \
        noteOverflow(*static_cast<const Operation*>(operation), a symbol b, __builtin_return_address(0)); \
    }
OPSMITH_OVERFLOW(add, +)
OPSMITH_OVERFLOW(sub, -)
OPSMITH_OVERFLOW(mul, *)
extern "C" void __ubsan_handle_negate_overflow(const void*, uintptr_t) {}
extern "C" void __ubsan_handle_divrem_overflow(const void*, uintptr_t, uintptr_t) { ++overflowingDivisions; }

}  // namespace opsmith
