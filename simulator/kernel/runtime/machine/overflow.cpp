#include "overflow.h"

namespace opsmith {

int overflowingDivisions;

// A value cannot be followed through the kernel's own C++, and hashes wrap on purpose. So an overflow counts only if
// the wrapped value could have given the offset: exactly for one element, or as the start of a copy's share.
void checkWrappedOffset(const Call& call, Place tensor, int64_t offset, int64_t size)
{
    const int64_t value = core->wrappedValue;
    const bool isFarBelow = offset < 0 && value < 0;
    const bool fits = call.pipe == SCALAR ? offset == value * size : value >= 0 && value <= offset;
    if (!isFarBelow && !fits) return;
    // Arithmetic on the data itself may wrap too, and then 0 is a common result.
    const bool isCertain = isFarBelow || !core->hasReadData;
    if (isCertain || call.pipe != SCALAR) {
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
