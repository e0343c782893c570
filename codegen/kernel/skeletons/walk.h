// The first `bytes` of a buffer. High-level calls check the sizes of their tensors.
template <typename T>
__aicore__ inline LocalTensor<T> Typed(Bytes buffer, uint32_t bytes)
{
    buffer.SetSize(bytes);
    return buffer.template ReinterpretCast<T>();
}

// Two sources are read at once only if they lie in different banks, as they do when an odd multiple of this apart.
constexpr uint32_t BANK_SKEW = 256;

// Room for the values that a formula makes. Each is placed by the bits that those before it take for one element.
struct Work {
    Bytes buffer;
    uint32_t capacity;

    template <typename T, uint32_t BITS = 8 * sizeof(T)>
    __aicore__ inline LocalTensor<T> Get(uint32_t bitsBefore, uint32_t count) const
    {
        return Typed<T>(buffer[capacity / 8 * bitsBefore + bitsBefore / 32 * BANK_SKEW], count / 8 * BITS);
    }
};

// Where a tile starts on each axis, and how much of the last two it covers.
struct Tile {
    int64_t start[MAX_RANK];
    uint32_t rows;
    uint32_t columns;
#if HAS_CUBE
    int64_t slot;  // to add to the offsets of what the cube has handed over
#endif
};

// A tile of one tensor. An axis that is broadcast has a stride of 0 and one element.
struct Window {
    int64_t offset;
    int64_t rowStride;
    int64_t columnStride;
    uint32_t rows;
    uint32_t columns;
    bool isRepeat;  // an earlier tile has the same elements
};

// One job, and the arithmetic that finds its tiles.
struct Walk {
    TPipe& pipe;
    const TilingData& tiling;
    const Job& job;
    GM_ADDR* tensors;

    __aicore__ inline const Access& AccessAt(uint32_t index) const { return tiling.accesses[job.accesses + index]; }

    // This core's number in the job. One that has no part in it gets job.cores or more.
    __aicore__ inline int64_t Core() const
    {
#if HAS_CUBE
        const int64_t cores = GetBlockNum() * GetTaskRation();
#else
        const int64_t cores = GetBlockNum();
#endif
        return (GetBlockIdx() + cores - job.firstCore) % cores;
    }

    __aicore__ inline int64_t Size(int32_t axis) const { return tiling.numbers[job.shape + axis]; }

    // Vector calls also work on the padding, which is never stored.
    __aicore__ inline uint32_t Count(const Tile& tile) const
    {
        return RoundUp((tile.rows - 1) * job.pitch + tile.columns, GRANULE);
    }

    __aicore__ inline int64_t TilesAlong(int32_t axis) const { return (Size(axis) + Span(axis) - 1) / Span(axis); }

    // Places a tile on one axis by the lowest digit of `number`, and returns the other digits.
    __aicore__ inline int64_t Seek(Tile& tile, int32_t axis, int64_t number) const
    {
        const int64_t tiles = TilesAlong(axis);
        tile.start[axis] = number % tiles * Span(axis);
        const int64_t covered = Least(Span(axis), Size(axis) - tile.start[axis]);
        if (axis == job.rank - 1) {
            tile.columns = covered;
        } else if (axis == job.rank - 2) {
            tile.rows = covered;
        }
        return number / tiles;
    }

    __aicore__ inline Window Locate(const Access& access, const Tile& tile) const
    {
        const int64_t* strides = tiling.numbers + access.strides;
        Window window{access.offset, strides[job.rank - 2], strides[job.rank - 1], tile.rows, tile.columns, false};
        for (int32_t axis = 0; axis < job.rank; ++axis) {
            window.offset += tile.start[axis] * strides[axis];
            window.isRepeat = window.isRepeat || (strides[axis] == 0 && tile.start[axis] != 0);
        }
#if HAS_CUBE
        window.offset += access.isHandedOver ? tile.slot : 0;
#endif
        window.rows = window.rowStride == 0 ? 1 : window.rows;
        window.columns = window.columnStride == 0 ? 1 : window.columns;
        return window;
    }

#if HAS_LOOKUPS
    // The numbers that follow an access's strides.
    __aicore__ inline const int64_t* Extras(const Access& access) const
    {
        return tiling.numbers + access.strides + job.rank;
    }
#endif

    __aicore__ inline Runs RowsOf(const Window& window, uint32_t bits) const
    {
        const uint32_t bytes = BytesOf(window.columns, bits);
        return {window.rows, bytes, window.rowStride * bits / 8, job.pitch * bits / 8};
    }

    __aicore__ inline GM_ADDR Address(const Access& access) const
    {
        GM_ADDR address = tensors[access.tensor];
#if HAS_LISTS
        if (access.member >= 0) {
            ListTensorDesc list(reinterpret_cast<__gm__ void*>(address));
            address = list.GetDataPtr<uint8_t>(access.member);
        }
#endif
        return address;
    }

    __aicore__ inline GlobalBytes Memory(const Access& access) const
    {
        GlobalBytes memory;
        memory.SetGlobalBuffer(Address(access));
#if HAS_L2_HINT
        if (access.skipsL2) {
            memory.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
        }
#endif
        return memory;
    }

    __aicore__ inline Bytes Allocate(uint32_t bytes) const
    {
        TBuf<TPosition::VECCALC> buffer;
        pipe.InitBuffer(buffer, bytes);
        return buffer.Get<uint8_t>();
    }

    __aicore__ inline int64_t Span(int32_t axis) const
    {
        return axis == job.rank - 1 ? job.width : axis == job.rank - 2 ? job.height : 1;
    }
};

#if HAS_JOBS
// Called before each job but the first, which takes over the buffers.
__aicore__ inline void StartAnother(TPipe& pipe, const Job& job)
{
    PipeBarrier<PIPE_ALL>();
    pipe.Reset();
#if HAS_SYNC_ALL
    if (job.waits) {
#if HAS_CUBE
        SyncAll<false>();  // with the cube cores
#else
        SyncAll();
#endif
    }
#else
    (void)job;  // jobs that wait for each other all run on one core
#endif
}
#endif

#if HAS_LOOKUPS
__aicore__ inline void GatherTile(const Bytes& dst, const Walk& walk, const Access& access, const Tile& tile);
#endif

// What a load has fetched, or no tensor if this call lacks that input.
template <typename T, typename Fetched>
__aicore__ inline LocalTensor<T> InputTile(const Fetched& inputs, const Access& access, uint32_t count)
{
    return access.route == Route::NONE ? LocalTensor<T>() : Typed<T>(inputs.Of(access), BytesOf(count, access.bits));
}

// One queue carries a tile of every input whose rows are copied as they are.
class DirectInputs {
public:
    __aicore__ inline explicit DirectInputs(const Walk& walk) : walk_(walk)
    {
        walk.pipe.InitBuffer(queue_, walk.job.inputBuffers, walk.job.inputBytes);
    }

    // `wanted` has a bit for each load.
    __aicore__ inline void Fetch(const Tile& tile, uint64_t wanted)
    {
        Open();
        Copy(tile, wanted, 0);
    }

    __aicore__ inline void Open() { buffer_ = queue_.AllocTensor<uint8_t>(); }

    // The tiles go `skipped` bytes into the buffer.
    __aicore__ inline void Copy(const Tile& tile, uint64_t wanted, uint32_t skipped)
    {
        for (uint32_t load = 0; load < walk_.job.loads; ++load) {
            const Access& access = walk_.AccessAt(load);
            if (access.route != Route::DIRECT || access.isTwin || (wanted >> load & 1) == 0) {
                continue;
            }
#if HAS_LOOKUPS
            if (access.isIndexed) {
                GatherTile(buffer_[skipped + access.place], walk_, access, tile);
                continue;
            }
#endif
            const Window window = walk_.Locate(access, tile);
            const Runs rows = walk_.RowsOf(window, access.bits);
            CopyIn(buffer_[skipped + access.place], walk_.Memory(access), window.offset * access.bits / 8, rows);
        }
        queue_.EnQue(buffer_);
        buffer_ = queue_.DeQue<uint8_t>();
    }

    __aicore__ inline Bytes Of(const Access& access) const { return buffer_[access.place]; }

    __aicore__ inline void Release() { queue_.FreeTensor(buffer_); }

private:
    const Walk& walk_;
    TQue<TPosition::VECIN, 1> queue_;
    Bytes buffer_;
};
