// Buffers and queues.
#pragma once
#include "opsmith/basic/copy.h"
#include "opsmith/basic/flags.h"

namespace opsmith {

constexpr bool isModelled(TPosition position)
{
    const bool isOfVectors =
        position == TPosition::GM || (position >= TPosition::VECIN && position <= TPosition::VECCALC);
    return isOfVectors || OPSMITH_HAS_CUBE;
}

// The two ends of a TQue at one position.
constexpr TPosition sourceOf(TPosition position)
{
    if (position == TPosition::VECIN || spaceAt(position) == Space::L1) return TPosition::GM;
    return spaceAt(position) == Space::UB || position == TPosition::CO1 ? position : TPosition::A1;
}
constexpr TPosition targetOf(TPosition position)
{
    const bool isOutward = position == TPosition::VECOUT || position == TPosition::CO1 || position == TPosition::CO2;
    return isOutward ? TPosition::GM : position;
}
// Where the buffers of a queue are.
constexpr TPosition homeOf(TPosition from, TPosition to)
{
    return from == TPosition::GM || (spaceAt(to) != Space::UB) ? to : from;
}

// Which pipe fills a queue between two positions, and which empties it. VECCALC may be any.
constexpr Pipe producerOf(TPosition from, TPosition to)
{
    if (from == TPosition::VECCALC || to == TPosition::VECCALC) return EVERY_PIPE;
    switch (spaceAt(homeOf(from, to))) {
        case Space::UB: return to == TPosition::GM ? VECTOR : MTE2;
        case Space::L1: return from == TPosition::GM ? MTE2 : from == TPosition::CO1 ? FIXPIPE : MTE3;
        case Space::L0C: return CUBE;
        case Space::FIXPIPE: return FIXPIPE;
        default: return from == TPosition::GM ? MTE2 : MTE1;
    }
}
constexpr Pipe consumerOf(TPosition from, TPosition to)
{
    if (from == TPosition::VECCALC || to == TPosition::VECCALC) return EVERY_PIPE;
    switch (spaceAt(homeOf(from, to))) {
        case Space::UB: return from == TPosition::GM ? VECTOR : MTE3;
        case Space::L1: return to == TPosition::GM ? MTE3 : MTE1;
        case Space::L0C:
        case Space::FIXPIPE: return FIXPIPE;
        default: return CUBE;
    }
}
// What EXTERN_IMPL_BUFPOOL keeps: the memory, and the two numbers that the user's InitBuffer counts up.
struct UserPool : Pool {
    uint32_t address;
    uint8_t handles;

    void adopt(const Pool& memory, int32_t bufferIds)
    {
        *this = {memory, uint32_t(memory.start), 0};
        maxBuffers = bufferIds;
    }
    Pool& movedTo(uint32_t offset)
    {
        cursor = offset;
        return *this;
    }
};

}  // namespace opsmith

namespace AscendC {

enum class TBufState : uint8_t { FREE, OCCUPIED, ENQUE, DEQUE };

// A queue may be given a pointer to one of these. It changes how CANN compiles the queue, and not what it does.
struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

template <TPosition from, TPosition to, int32_t depth, auto mask = 0>
class TQueBind {
    static_assert(opsmith::isModelled(from) && opsmith::isModelled(to),
                  "not modelled: a queue of the cube unit on this chip");

public:
    opsmith::Queue queue = {opsmith::producerOf(from, to), opsmith::consumerOf(from, to), depth};

    // For a pool of the user's own, which places the buffers one after another.
    void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) { queue.count = 0; }
    template <typename Pool>
    void InitBufHandle(Pool* owner, uint32_t, TBufHandle, uint32_t address, uint32_t bytes, OPSMITH_SITE)
    {
        const int placed = queue.count;
        opsmith::initQueue(owner->pool.movedTo(address), queue, 1, bytes, site);
        queue.first -= placed;
        queue.count += placed;
    }

    template <typename T>
    OPSMITH_HOT LocalTensor<T> AllocTensor(OPSMITH_SITE)
    {
        static_assert(depth != 0, "a queue of depth 0 takes the tensor as an argument: AllocTensor(tensor)");
        return LocalTensor<T>(opsmith::allocTensor(queue, site));
    }
    template <typename T>
    void AllocTensor(LocalTensor<T>& tensor, OPSMITH_SITE)
    {
        static_assert(depth == 0, "only a queue of depth 0 takes the tensor as an argument; use AllocTensor<T>()");
        tensor.view = opsmith::allocTensor(queue, site);
    }
    template <typename T>
    OPSMITH_HOT bool EnQue(const LocalTensor<T>& tensor, OPSMITH_SITE)
    {
        opsmith::enqueue(queue, tensor.view, queue.producer, site);
        return true;
    }
    template <TPosition userFrom, TPosition userTo, typename T>
    OPSMITH_HOT bool EnQue(const LocalTensor<T>& tensor, OPSMITH_SITE)
    {
        opsmith::enqueue(queue, tensor.view, opsmith::producerOf(userFrom, userTo), site);
        return true;
    }
    template <typename T>
    OPSMITH_HOT LocalTensor<T> DeQue(OPSMITH_SITE)
    {
        static_assert(depth != 0, "a queue of depth 0 takes the tensor as an argument: DeQue(tensor)");
        return LocalTensor<T>(opsmith::dequeue(queue, queue.consumer, site));
    }
    // Only waits. The handle that CANN returns is of no use to a kernel.
    void DeQue(OPSMITH_SITE) { opsmith::dequeue(queue, queue.consumer, site); }
    template <typename T>
    void DeQue(LocalTensor<T>& tensor, OPSMITH_SITE)
    {
        static_assert(depth == 0, "only a queue of depth 0 takes the tensor as an argument; use DeQue<T>()");
        opsmith::dequeueInPlace(queue, tensor.view, site);
    }
    template <TPosition userFrom, TPosition userTo, typename T>
    OPSMITH_HOT LocalTensor<T> DeQue(OPSMITH_SITE)
    {
        return LocalTensor<T>(opsmith::dequeue(queue, opsmith::consumerOf(userFrom, userTo), site));
    }
    template <typename T>
    OPSMITH_HOT void FreeTensor(const LocalTensor<T>& tensor, OPSMITH_SITE)
    {
        opsmith::freeTensor(queue, tensor.view, site);
    }
    void FreeAllEvent() { opsmith::freeEvents(queue); }

    bool HasTensorInQue() const { return queue.waiting > 0; }
    int32_t GetTensorCountInQue() const { return queue.waiting; }
    bool VacantInQue() const { return queue.waiting < depth; }
    bool HasIdleBuffer() const { return opsmith::hasIdleBuffer(queue); }
};

template <TPosition position, int32_t depth, auto mask = 0>
class TQue : public TQueBind<opsmith::sourceOf(position), opsmith::targetOf(position), depth, mask> {};

template <TPosition source, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<source, TPosition::TSCM, depth, mask>;

template <TPosition position = TPosition::VECCALC>
class TBuf {
    static_assert(opsmith::isModelled(position), "not modelled: a buffer of the cube unit on this chip");

public:
    int32_t buffer = opsmith::NO_BUFFER;

    // For a pool of the user's own.
    void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) {}
    template <typename Pool>
    void InitBufHandle(Pool* owner, uint32_t, TBufHandle, uint32_t address, uint32_t bytes, OPSMITH_SITE)
    {
        buffer = opsmith::allocateBuffers(owner->pool.movedTo(address), 1, bytes, site);
    }

    template <typename T>
    LocalTensor<T> Get(OPSMITH_SITE) const
    {
        return LocalTensor<T>(opsmith::viewOfPart(buffer, 0, -1, site));
    }
    template <typename T>
    LocalTensor<T> Get(uint32_t count, OPSMITH_SITE) const
    {
        return GetWithOffset<T>(count, 0, site);
    }
    template <typename T>
    LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byteOffset, OPSMITH_SITE) const
    {
        return LocalTensor<T>(opsmith::viewOfPart(buffer, byteOffset, opsmith::bytesOf<T>(count), site));
    }
    TBuffAddr GetBufferAddr(TBufHandle, OPSMITH_SITE) const { return Get<uint8_t>(site).address_; }
    // A TBuf takes the calls of a queue too, and they order nothing.
    template <typename T>
    LocalTensor<T> AllocTensor(OPSMITH_SITE) const
    {
        return Get<T>(site);
    }
    template <typename T>
    void EnQue(const LocalTensor<T>&) const
    {
    }
    template <typename T>
    LocalTensor<T> DeQue(OPSMITH_SITE) const
    {
        return Get<T>(site);
    }
    template <typename T>
    void FreeTensor(const LocalTensor<T>&) const
    {
    }
};

// What TPipe and TBufPool share.
class BufferSource {
public:
    template <TPosition from, TPosition to, int32_t depth, auto mask>
    bool InitBuffer(TQueBind<from, to, depth, mask>& queue, uint8_t count, uint32_t bytes, OPSMITH_SITE)
    {
        opsmith::initQueue(poolAt(opsmith::homeOf(from, to)), queue.queue, count, bytes, site);
        label(queue.queue.first, count, opsmith::homeOf(from, to));
        return true;
    }
    // Each tuple is the address and the length of one buffer.
    template <TPosition from, TPosition to, int32_t depth, auto mask, typename U, typename V, typename... More>
    bool InitBuffer(TQueBind<from, to, depth, mask>& queue, const Std::tuple<U, V>& place, const More&... more)
    {
        const opsmith::Site site = opsmith::Site::ofCaller();
        const int64_t starts[] = {int64_t(Std::get<0>(place)), int64_t(Std::get<0>(more))...};
        const int64_t sizes[] = {int64_t(Std::get<1>(place)), int64_t(Std::get<1>(more))...};
        const int count = 1 + sizeof...(More);
        for (int i = 0; i < count; ++i) {
            const opsmith::Pool& whole = poolAt(opsmith::homeOf(from, to));
            opsmith::Pool at = {0, whole.end, starts[i], whole.space};
            opsmith::initQueue(at, queue.queue, 1, sizes[i], site);
        }
        queue.queue.first -= count - 1;
        queue.queue.count = count;
        label(queue.queue.first, count, opsmith::homeOf(from, to));
        return true;
    }
    template <TPosition position>
    bool InitBuffer(TBuf<position>& buffer, uint32_t bytes, OPSMITH_SITE)
    {
        buffer.buffer = opsmith::allocateBuffers(poolAt(position), 1, bytes, site);
        label(buffer.buffer, 1, position);
        return true;
    }
    template <typename Part>
    bool InitBufPool(Part& part, uint32_t bytes, OPSMITH_SITE)
    {
        part.adopt(opsmith::allocatePool(poolAt(Part::POSITION), bytes, site));
        return true;
    }
    template <typename Part, typename Shared>
    auto InitBufPool(Part& part, uint32_t bytes, const Shared& shared, OPSMITH_SITE) -> decltype(shared.pool, true)
    {
        part.adopt(opsmith::sharePool(shared.pool, bytes, site));
        return true;
    }
    void Reset()
    {
        opsmith::resetPool(pool);
        for (opsmith::Pool& other : cubePools) {
            if (other.cursor) opsmith::resetPool(other);
        }
    }

    opsmith::Pool pool = {};

private:
    opsmith::Pool& poolAt(TPosition position)
    {
        const opsmith::Space space = opsmith::spaceAt(position);
        if (space == pool.space) return pool;
        opsmith::Pool& other = cubePools[int(space)];
        return other.end ? other : other = opsmith::wholeMemory(space);
    }
    opsmith::Pool cubePools[int(opsmith::Space::FIXPIPE) + 1] = {};

    static void label(int32_t first, int count, TPosition position)
    {
        for (int i = 0; i < count; ++i) opsmith::labelsOf(first + i).position = uint8_t(position);
    }
};

template <TPosition position, uint32_t bufferIds = 4>
class TBufPool : public BufferSource {
public:
    static constexpr TPosition POSITION = position;
    void adopt(const opsmith::Pool& memory)
    {
        pool = memory;
        pool.maxBuffers = bufferIds;
    }
};

// The members of a pool whose InitBuffer is the user's own.
#define EXTERN_IMPL_BUFPOOL(Class, position, bufferIds)                        \
public:                                                                        \
    static constexpr AscendC::TPosition POSITION = position;                   \
    void adopt(const opsmith::Pool& memory) { pool.adopt(memory, bufferIds); } \
    void Init() {}                                                             \
    void Reset() { opsmith::resetPool(pool), pool.adopt(pool, bufferIds); }    \
    AscendC::TBufHandle GetBufHandle(uint8_t) { return nullptr; }              \
    uint32_t GetCurAddr() { return pool.address; }                             \
    void SetCurAddr(uint32_t address) { pool.address = address; }              \
    uint8_t GetCurBufSize() { return pool.handles; }                           \
    void SetCurBufSize(uint8_t count) { pool.handles = count; }                \
    opsmith::UserPool pool = {}

class TPipe : public BufferSource {
public:
    TPipe(OPSMITH_SITE) { Init(site); }
    ~TPipe() { opsmith::closePipe(this); }
    void Init(OPSMITH_SITE)
    {
        pool = opsmith::wholeMemory(opsmith::Space::UB);
        opsmith::openPipe(this, pool, site);
    }
    void Destroy()
    {
        Reset();
        opsmith::closePipe(this);
    }
    void DestroyWithoutPipeAll() { opsmith::specialRegisters().pipe = nullptr; }

    // The offset counts elements.
    template <TPosition position, typename T>
    LocalTensor<T> GetAbsAddr(int32_t offset, int32_t count, OPSMITH_SITE) const
    {
        return LocalTensor<T>(position, offset * sizeof(T), count, site);
    }
    MutexID AllocMutexID(OPSMITH_SITE) { return opsmith::takeMutex(site); }
    void ReleaseMutexID(MutexID id) { opsmith::returnMutex(id); }

    TEventID FetchEventID(HardEvent event, OPSMITH_SITE)
    {
        return opsmith::takeEvent(opsmith::setter(event), opsmith::waiter(event), false, site);
    }
    template <HardEvent event>
    TEventID FetchEventID(OPSMITH_SITE)
    {
        return FetchEventID(event, site);
    }
    template <HardEvent event>
    TEventID AllocEventID(OPSMITH_SITE)
    {
        return opsmith::takeEvent(opsmith::setter(event), opsmith::waiter(event), true, site);
    }
    template <HardEvent event>
    void ReleaseEventID(TEventID id)
    {
        opsmith::returnEvent(opsmith::setter(event), opsmith::waiter(event), id);
    }

    // Room in global memory for tensors that do not fit. As in CANN's source, offsets count elements.
    template <typename T>
    void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t)
    {
        spill = workspace.address;
    }
    template <typename T, typename Amount = DataCopyParams>
    void WriteSpmBuffer(const LocalTensor<T>& tensor, const Amount& size, int32_t offset = 0, OPSMITH_SITE)
    {
        opsmith::pipeBarrier(opsmith::EVERY_PIPE, site);
        DataCopy(spilled<T>()[offset], tensor, size, site);
        opsmith::pipeBarrier(opsmith::EVERY_PIPE, site);
    }
    template <typename T, typename Amount = DataCopyParams>
    void ReadSpmBuffer(const LocalTensor<T>& tensor, const Amount& size, int32_t offset = 0, OPSMITH_SITE)
    {
        opsmith::pipeBarrier(opsmith::EVERY_PIPE, site);
        DataCopy(tensor, spilled<T>()[offset], size, site);
        opsmith::pipeBarrier(opsmith::EVERY_PIPE, site);
    }

private:
    template <typename T>
    GlobalTensor<T> spilled() const
    {
        GlobalTensor<T> tensor;
        tensor.address = spill;
        return tensor;
    }
    uint8_t* spill = nullptr;
};

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(opsmith::specialRegisters().pipe); }

namespace AscendC {
using ::GetTPipePtr;

// All that no buffer has taken.
template <typename T, TPosition position>
bool PopStackBuffer(LocalTensor<T>& tensor, OPSMITH_SITE)
{
    int64_t start = GetTPipePtr()->pool.cursor, bytes = TOTAL_VEC_LOCAL_SIZE - start;
    tensor = LocalTensor<T>(opsmith::viewAt(opsmith::Space::UB, start, bytes > 0 ? bytes : 0, site));
    return bytes > 0;
}

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

constexpr Hardware GetPhyType(TPosition position)
{
    return position == TPosition::GM ? Hardware::GM : Hardware(int(opsmith::spaceAt(position)) + 1);
}
constexpr TPosition GetDefaultPosition(Hardware hardware)
{
    constexpr TPosition POSITIONS[] = {TPosition::GM, TPosition::VECCALC,   TPosition::A1,
                                       TPosition::A2, TPosition::B2,        TPosition::CO1,
                                       TPosition::C2, TPosition::C2PIPE2GM, TPosition::MAX};
    return POSITIONS[int(hardware)];
}

template <Hardware hardware = Hardware::UB>
class LocalMemAllocator {
    static constexpr TPosition POSITION = GetDefaultPosition(hardware);

public:
    LocalMemAllocator(OPSMITH_SITE) { opsmith::openAllocator(this, opsmith::spaceAt(POSITION), site); }
    ~LocalMemAllocator() { opsmith::closeAllocator(this, opsmith::spaceAt(POSITION)); }
    uint32_t GetCurAddr() const { return cursor; }
    template <typename T>
    LocalTensor<T> Alloc(uint32_t count, OPSMITH_SITE)
    {
        LocalTensor<T> tensor(POSITION, cursor, count, site);
        cursor += (tensor.GetLength() + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE * ONE_BLK_SIZE;
        return tensor;
    }
    template <typename T, uint32_t count>
    LocalTensor<T> Alloc(OPSMITH_SITE)
    {
        return Alloc<T>(count, site);
    }
    template <TPosition position, typename T>
    LocalTensor<T> Alloc(uint32_t count, OPSMITH_SITE)
    {
        return Alloc<T>(count, site);
    }
    template <TPosition position, typename T, uint32_t count>
    LocalTensor<T> Alloc(OPSMITH_SITE)
    {
        return Alloc<T>(count, site);
    }

private:
    uint32_t cursor = 0;
};

}  // namespace AscendC
