using Bytes = LocalTensor<uint8_t>;
using GlobalBytes = GlobalTensor<uint8_t>;

constexpr uint32_t BLOCK_BYTES = 32;
constexpr uint32_t GRANULE = 256;  // elements: whole repeats for Compare, and whole blocks of a mask

__aicore__ inline int64_t Least(int64_t a, int64_t b) { return a < b ? a : b; }

__aicore__ inline uint32_t RoundUp(uint32_t n, uint32_t step) { return (n + step - 1) / step * step; }

__aicore__ inline int64_t BytesOf(int64_t elements, uint32_t bits) { return (elements * bits + 7) / 8; }

// Holds the second pipe of the event until the first has done all that it was given.
template <HardEvent EVENT>
__aicore__ inline void Await()
{
    const event_t id = static_cast<event_t>(GetTPipePtr()->FetchEventID(EVENT));
    SetFlag<EVENT>(id);
    WaitFlag<EVENT>(id);
}

// Runs of bytes, `stride` bytes apart in global memory and `pitch` bytes, whole blocks, in the unified buffer.
struct Runs {
    uint32_t count;
    uint32_t bytes;
    int64_t stride;
    uint32_t pitch;
};
