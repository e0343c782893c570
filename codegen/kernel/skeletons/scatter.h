// In place of a combiner, for updates that replace what is there.
template <typename T>
struct Replacing {
    using Type = T;
};

#if HAS_THREADS
// Integers are added and multiplied as Wrapping, which is unsigned. NaN wins.
template <typename T, typename Wrapping>
__simt_callee__ __aicore__ inline T Updated(Put put, T old, T update)
{
    const Wrapping a = old;
    const Wrapping b = update;
    const bool stays = old != old || (put == Put::MAX ? old > update : old < update);
    return put == Put::ADD ? T(a + b) : put == Put::MUL ? T(a * b) : stays ? old : update;
}

// A thread has a lane, and applies its updates in order.
template <Put PUT, typename T, typename Wrapping>
__simt_vf__ __aicore__ LAUNCH_BOUND(THREADS) inline void ScatterByThreads(__ubuf__ T* updates, uint32_t lanes,
                                                                          uint32_t length, uint32_t laneStride,
                                                                          uint32_t stride, __gm__ T* target,
                                                                          int64_t targetLaneStride, int64_t step,
                                                                          int64_t size, GM_ADDR indices, bool isWide,
                                                                          int64_t indexLaneStride, int64_t indexStride)
{
    for (uint32_t lane = Simt::GetThreadIdx(); lane < lanes; lane += Simt::GetThreadNum()) {
        for (uint32_t at = 0; at < length; ++at) {
            const int64_t index = IndexAt(indices, isWide, lane * indexLaneStride + at * indexStride, size);
            if (index >= 0) {
                __gm__ T* element = target + lane * targetLaneStride + index * step;
                const T update = updates[lane * laneStride + at * stride];
                *element = PUT == Put::NONE ? update : Updated<T, Wrapping>(PUT, *element, update);
            }
        }
    }
}
#endif

// Walks the updates of put_along_axis, as a Reduction walks terms, and applies each where its index says. They are
// applied in order, so the last of equal indices stays. One that is out of range is passed over.
class Scatter : public Reduction {
public:
    __aicore__ inline Scatter(const Walk& walk, uint32_t tiles, uint32_t values, uint32_t elementBytes, bool isNative)
        : Reduction(walk, tiles, values, elementBytes, isNative), target_(walk.AccessAt(job_.loads))
    {
    }

    // Applies tile 0, if PUT is the call's reduction. Threads compute in Wrapping; void is for a type that they lack.
    template <Put PUT, typename Op, typename Wrapping>
    __aicore__ inline void Apply()
    {
        if (job_.put != PUT) {
            return;
        }
        PipeBarrier<PIPE_V>();
        const Lookup lookup(walk_, target_, piece_);
#if HAS_THREADS
        if constexpr (!IsSameType<Wrapping, void>::value) {
            if (job_.usesThreads) {
                return ApplyByThreads<PUT, typename Op::Type, Wrapping>(lookup);
            }
        }
#endif
        constexpr uint32_t BYTES = sizeof(typename Op::Type);
        const Runs run{1, piece_.columns * BYTES, 0, job_.pitch * BYTES};
        Await<HardEvent::V_MTE3>();
        for (uint32_t row = 0; row < piece_.rows; ++row) {
            const int64_t offset = lookup.Offset(row, 0);
            if (offset < 0) {
                continue;
            }
            if constexpr (PUT == Put::NONE) {
                outputs_.Send(target_, offset * BYTES, TileAt(0)[row * run.pitch], run);
                PipeBarrier<PIPE_MTE3>();
            } else {
                CopyIn(TileAt(1), walk_.Memory(target_), offset * BYTES, run);
                Await<HardEvent::MTE2_V>();
                Combine<Op>(TileAt(1), TileAt(1), TileAt(0)[row * run.pitch], piece_.columns, room_.work);
                Await<HardEvent::V_MTE3>();
                outputs_.Send(target_, offset * BYTES, TileAt(1), run);
                Await<HardEvent::MTE3_MTE2>();
            }
        }
        PipeBarrier<PIPE_ALL>();
    }

private:
#if HAS_THREADS
    template <Put PUT, typename T, typename Wrapping>
    __aicore__ inline void ApplyByThreads(const Lookup& lookup)
    {
        const bool isDown = job_.foldsColumns;
        const uint32_t lanes = isDown ? piece_.columns : piece_.rows;
        const Window& table = lookup.table;
        const Window& indices = lookup.indices;
        Simt::VF_CALL<ScatterByThreads<PUT, T, Wrapping>>(
            Simt::Dim3(Least(lanes, THREADS)), (__ubuf__ T*)TileAt(0).GetPhyAddr(), lanes,
            isDown ? piece_.rows : piece_.columns, isDown ? 1 : job_.pitch, isDown ? job_.pitch : 1,
            (__gm__ T*)lookup.memory + table.offset, isDown ? table.columnStride : table.rowStride, lookup.step,
            lookup.size, lookup.firstIndex, lookup.isWide, isDown ? indices.columnStride : indices.rowStride,
            isDown ? indices.rowStride : indices.columnStride);
    }
#endif

    const Access& target_;
};
