// Cooperative groups: the block, and sets of the lanes of one warp.
#pragma once
#include "opsmith/simt/threads.h"
#include "opsmith/simt/warp.h"

namespace cooperative_groups {

enum class group_type : unsigned { thread_block_type, tiled_group_type, coalesced_group_type };

class thread_group {
public:
    // `lanes` means nothing for the block. The group is number `place` of the `siblings` that its parent was cut into.
    thread_group(group_type type, uint32_t lanes = ~0U, uint32_t place = 0, uint32_t siblings = 1)
        : type(type), lanes(lanes), place(place), siblings(siblings)
    {
    }

    group_type get_type() const { return type; }
    unsigned long long size() const { return num_threads(); }
    unsigned long long num_threads() const
    {
        return isBlock() ? blockDim.x * blockDim.y * blockDim.z : __builtin_popcount(lanes);
    }
    unsigned long long thread_rank() const
    {
        return isBlock() ? opsmith::simt::threadRank : __builtin_popcount(lanes & lanemask_lt());
    }
    unsigned meta_group_rank() const { return place; }
    unsigned meta_group_size() const { return siblings; }
    void sync(OPSMITH_SITE) const
    {
        if (isBlock()) {
            opsmith::simt::syncThreads("sync", site);
        } else {
            ballot(1, site);
        }
    }

    template <typename T>
    T shfl(T value, int rank, OPSMITH_SITE) const
    {
        return fromRank("shfl", value, unsigned(rank) % size(), site);
    }
    template <typename T>
    T shfl_up(T value, unsigned by, OPSMITH_SITE) const
    {
        return fromRank("shfl_up", value, thread_rank() - by, site);
    }
    template <typename T>
    T shfl_down(T value, unsigned by, OPSMITH_SITE) const
    {
        return fromRank("shfl_down", value, thread_rank() + by, site);
    }
    template <typename T>
    T shfl_xor(T value, unsigned bits, OPSMITH_SITE) const
    {
        return fromRank("shfl_xor", value, thread_rank() ^ bits, site);
    }

    int any(int condition, OPSMITH_SITE) const { return ballot(condition, site) != 0; }
    int all(int condition, OPSMITH_SITE) const { return ballot(!condition, site) == 0; }
    // A bit for each rank.
    unsigned ballot(int condition, OPSMITH_SITE) const
    {
        const uint32_t votes = opsmith::simt::ballot("ballot", condition, site);
        unsigned byRank = 0;
        for (int rank = 0; rank < size(); ++rank) byRank |= (votes >> laneOf(rank) & 1) << rank;
        return byRank;
    }

    // The part that this thread is in, of those with `count` threads each.
    thread_group tile(unsigned count, opsmith::Site site) const
    {
        count = opsmith::simt::checkedWidth("tiled_partition", count, site);
        const unsigned first = thread_rank() / count * count;
        uint32_t part = 0;
        for (unsigned rank = first; rank < first + count && (isBlock() || rank < size()); ++rank)
            part |= 1U << laneOf(rank % warpSize);
        return {isBlock() ? group_type::tiled_group_type : type, part, first / count, unsigned(size() - 1) / count + 1};
    }
    // The threads that share this one's condition.
    thread_group side(bool condition, opsmith::Site site) const
    {
        const uint32_t votes = opsmith::simt::ballot("binary_partition", condition, site);
        return {group_type::coalesced_group_type, lanes & (condition ? votes : ~votes), condition, 2};
    }

private:
    bool isBlock() const { return type == group_type::thread_block_type; }
    int laneOf(int rank) const
    {
        uint32_t rest = lanes;
        while (rank--) rest &= rest - 1;
        return __builtin_ctz(rest);
    }
    template <typename T>
    T fromRank(const char* name, T value, unsigned long long rank, opsmith::Site site) const
    {
        return opsmith::simt::fromLane(name, value, rank < size() ? laneOf(rank) : laneid(), site);
    }

    group_type type;
    uint32_t lanes, place, siblings;
};

struct thread_block : thread_group {
    thread_block() : thread_group(group_type::thread_block_type) {}
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 dim_threads() { return blockDim; }
    static dim3 group_dim() { return blockDim; }
};

struct coalesced_group : thread_group {
    coalesced_group(const thread_group& group) : thread_group(group) {}
};

template <unsigned count, typename Parent = void>
struct thread_block_tile : thread_group {
    static_assert(count && count <= warpSize && !(count & (count - 1)), "a tile has 1, 2, 4, 8, 16 or 32 threads");
    thread_block_tile(const thread_group& group) : thread_group(group) {}
    static constexpr unsigned long long num_threads() { return count; }
    static constexpr unsigned long long size() { return count; }
};

inline thread_block this_thread_block() { return {}; }
inline coalesced_group coalesced_threads(OPSMITH_SITE)
{
    return thread_group(group_type::coalesced_group_type, opsmith::simt::ballot("coalesced_threads", true, site));
}
template <unsigned count, typename Parent>
thread_block_tile<count, Parent> tiled_partition(const Parent& parent, OPSMITH_SITE)
{
    return parent.tile(count, site);
}
inline thread_group tiled_partition(const thread_group& parent, unsigned count, OPSMITH_SITE)
{
    return parent.tile(count, site);
}
inline coalesced_group binary_partition(const thread_group& parent, bool condition, OPSMITH_SITE)
{
    return parent.side(condition, site);
}

}  // namespace cooperative_groups
