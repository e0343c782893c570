// Junk: bits that hold nothing that the kernel put there. It follows the data through every call.
#pragma once
#include <string.h>

#include <memory>

#include "faults.h"

namespace opsmith {

// The call that first read some junk. 0 while nothing has.
using Origin = uint8_t;
constexpr uint8_t ALL_JUNK = 0xFF;

// Bytes of data, and beside each its junk bits and their origin.
struct Bytes {
    uint8_t* data = nullptr;  // null: so far out of bounds that the call cannot be simulated
    uint8_t* junk = nullptr;
    Origin* origin = nullptr;
    Place place = REGISTER;
    bool isClean = false;  // known to hold no junk, so that `junk` need not be looked at

    explicit operator bool() const { return data; }
    Bytes operator+(int64_t offset) const { return {data + offset, junk + offset, origin + offset, place, isClean}; }
    template <typename T>
    T* as() const
    {
        return reinterpret_cast<T*>(data);
    }
};

// Room for a call's intermediate results, on the stack. It starts uninitialised.
template <int64_t size>
struct Staging {
    alignas(64) uint8_t data[size], junk[size], origin[size];

    Bytes bytes() { return {data, junk, origin}; }
};

// The same for a size that the call decides. It starts as zeros with no junk.
class Scratch {
public:
    explicit Scratch(int64_t size) : size(size), planes(new uint8_t[3 * size]()) {}
    Bytes bytes() const { return {&planes[0], &planes[size], &planes[2 * size]}; }

private:
    int64_t size;
    std::unique_ptr<uint8_t[]> planes;
};

// Looks for junk in several runs of bytes at once.
class JunkSearch {
public:
    void add(const uint8_t* junk, int64_t size)
    {
        auto block = reinterpret_cast<const Block*>(junk);
        for (; size >= 4 * BLOCK_BYTES; size -= 4 * BLOCK_BYTES, block += 4)
            blocks |= (block[0] | block[1]) | (block[2] | block[3]);
        if (!size) return;
        for (; size >= BLOCK_BYTES; size -= BLOCK_BYTES) blocks |= *block++;
        while (size-- > 0) tails |= reinterpret_cast<const uint8_t*>(block)[size];
    }
    bool hasFound() const
    {
#ifdef __AVX__
        return tails || !__builtin_ia32_ptestz256(blocks, blocks);
#else
        return tails | blocks[0] | blocks[1] | blocks[2] | blocks[3];
#endif
    }

private:
    using Block = long long __attribute__((vector_size(BLOCK_BYTES), aligned(1)));
    Block blocks = {};
    uint8_t tails = 0;
};

inline bool hasJunk(const Bytes& bytes, int64_t size)
{
    if (bytes.isClean) return false;
    JunkSearch search;
    search.add(bytes.junk, size);
    return search.hasFound();
}

inline void markDefined(const Bytes& bytes, int64_t size) { memset(bytes.junk, 0, size); }
// Fills the bytes with poison too.
void markUndefined(const Bytes& bytes, int64_t size, Origin origin = 0);

// What to report if this junk reaches an output. `describe` is called once for each site and place.
Origin originFor(SiteId site, Place place, std::string (*describe)(const Call&, Place, int64_t), const Call& call,
                 int64_t offset = 0);
// The origin of the first junk in some bytes. Junk that nothing has read yet gets this call as its origin.
Origin originOf(const Call& call, const Bytes& operand, int64_t offset, int64_t size);

struct JunkRead {
    SiteId site;
    int64_t core;
    std::string message;
    bool isOverrun = false;  // the bytes lay past the end of a buffer
};
JunkRead& junkRead(Origin origin);

// A value cannot be followed through the kernel's own C++, so Python settles whether this read mattered.
void noteScalarJunk(const Call& call, const Bytes& bytes, int64_t offsetInPlace);

void moveJunk(const Call& call, const Bytes& to, const Bytes& from, int64_t size);

// Copies data with its junk. The two may overlap.
inline void move(const Call& call, const Bytes& to, const Bytes& from, int64_t size)
{
    if (hasJunk(from, size)) {
        moveJunk(call, to, from, size);
    } else {
        markDefined(to, size);
    }
    memmove(to.data, from.data, size);
}

// Element i of `to` becomes element `indexOf(i)` of `from`, of which `fromSize` bytes are in use.
template <typename IndexOf>
void moveElements(const Call& call, const Bytes& to, const Bytes& from, int64_t fromSize, int size, int64_t count,
                  IndexOf indexOf)
{
    auto moveAs = [&](auto element) {
        using T = decltype(element);
        for (int64_t i = 0; i < count; ++i) to.as<T>()[i] = from.as<T>()[indexOf(i)];
        markDefined(to, count * size);
    };
    if (hasJunk(from, fromSize) || (size != 2 && size != 4)) {
        for (int64_t i = 0; i < count; ++i) move(call, to + i * size, from + indexOf(i) * size, size);
    } else if (size == 2) {
        moveAs(uint16_t());
    } else {
        moveAs(uint32_t());
    }
}

}  // namespace opsmith
