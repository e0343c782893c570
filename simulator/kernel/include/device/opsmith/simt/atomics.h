// Atomics, and the loads and stores that name a cache.
#pragma once
#include "opsmith/simt/halves.h"

namespace opsmith::simt {

// Stores `change(old)`, and gives the old value.
template <typename T, typename Change>
T atomically(const char* name, AccessKind kind, T* address, Site site, Change change)
{
    T old;
    startAccess(name, kind, address, &old, sizeof(T), site);
    const T value = change(old);
    finishAccess(address, &value, sizeof(T));
    return old;
}

template <typename T>
T combined(Primitive primitive, T a, T b)
{
    static_assert(sizeof(T) >= 4 || !std::is_integral_v<T>, "atomics take no integer of 8 or 16 bits");
    if (primitive == Primitive::maximum) return larger(a, b);
    if (primitive == Primitive::minimum) return smaller(a, b);
    return lane(primitive, a, b);
}
template <typename T>
Two<T> combined(Primitive primitive, Two<T> a, Two<T> b)
{
    return {combined(primitive, a.x, b.x), combined(primitive, a.y, b.y)};
}

}  // namespace opsmith::simt

#define OPSMITH_ATOMIC(name, KIND, result)                                                                         \
    template <typename T>                                                                                          \
    T name(T* address, opsmith::Same<T> value, OPSMITH_SITE)                                                       \
    {                                                                                                              \
        using namespace opsmith;                                                                                   \
        return simt::atomically(#name, simt::AccessKind::KIND, address, site, [=](T old) -> T { return result; }); \
    }
// The function of C, the compiler's own, and that of AscendC::Simt.
#define OPSMITH_ATOMICS(name, Name, KIND, result)   \
    OPSMITH_ATOMIC(asc_atomic_##name, KIND, result) \
    OPSMITH_ATOMIC(atomic##Name, KIND, result)      \
    namespace AscendC::Simt {                       \
    OPSMITH_ATOMIC(Atomic##Name, KIND, result)      \
    }
OPSMITH_ATOMICS(add, Add, UPDATE, simt::combined(Primitive::add, old, value))
OPSMITH_ATOMICS(sub, Sub, UPDATE, simt::combined(Primitive::subtract, old, value))
OPSMITH_ATOMICS(max, Max, UPDATE, simt::combined(Primitive::maximum, old, value))
OPSMITH_ATOMICS(min, Min, UPDATE, simt::combined(Primitive::minimum, old, value))
OPSMITH_ATOMICS(and, And, UPDATE, old& value)
OPSMITH_ATOMICS(or, Or, UPDATE, old | value)
OPSMITH_ATOMICS(xor, Xor, UPDATE, old ^ value)
OPSMITH_ATOMICS(inc, Inc, UPDATE, old >= value ? 0 : old + 1)
OPSMITH_ATOMICS(dec, Dec, UPDATE, old == 0 || old > value ? value : old - 1)
OPSMITH_ATOMICS(exch, Exch, SWAP, value)

#define OPSMITH_COMPARE_AND_SWAP(name)                                                                 \
    template <typename T>                                                                              \
    T name(T* address, opsmith::Same<T> expected, opsmith::Same<T> value, OPSMITH_SITE)                \
    {                                                                                                  \
        using namespace opsmith;                                                                       \
        return simt::atomically(#name, simt::AccessKind::SWAP, address, site,                          \
                                [=](T old) { return codeOf(old) == codeOf(expected) ? value : old; }); \
    }
OPSMITH_COMPARE_AND_SWAP(asc_atomic_cas)
OPSMITH_COMPARE_AND_SWAP(atomicCAS)
namespace AscendC::Simt {
OPSMITH_COMPARE_AND_SWAP(AtomicCas)
}

#define OPSMITH_CACHED_ACCESS(load, store)                                                                            \
    template <typename T>                                                                                             \
    T load(const T* address, OPSMITH_SITE)                                                                            \
    {                                                                                                                 \
        T value;                                                                                                      \
        opsmith::simt::startAccess(#load, opsmith::simt::AccessKind::LOAD, address, &value, sizeof(T), site);         \
        return value;                                                                                                 \
    }                                                                                                                 \
    template <typename T>                                                                                             \
    void store(T* address, opsmith::Same<T> value, OPSMITH_SITE)                                                      \
    {                                                                                                                 \
        opsmith::simt::atomically(#store, opsmith::simt::AccessKind::STORE, address, site, [=](T) { return value; }); \
    }
OPSMITH_CACHED_ACCESS(asc_ldcg, asc_stcg)
OPSMITH_CACHED_ACCESS(asc_ldca, asc_stwt)
