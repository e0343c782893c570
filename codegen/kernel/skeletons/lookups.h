// Where the elements of a tile lie, in a tensor that indices pick from along one axis.
struct Lookup {
    Window table;  // at index 0
    Window indices;
    int64_t step;  // the stride of that axis
    int64_t size;
    GM_ADDR memory;
    GM_ADDR firstIndex;
    bool isWide;  // the indices are int64, and not int32

    __aicore__ inline Lookup(const Walk& walk, const Access& access, const Tile& tile)
    {
        const int64_t* extras = walk.Extras(access);
        const Access& picker = walk.AccessAt(extras[2]);
        table = walk.Locate(access, tile);
        indices = walk.Locate(picker, tile);
        step = extras[0];
        size = extras[1];
        memory = walk.Address(access);
        firstIndex = walk.Address(picker) + indices.offset * picker.bits / 8;
        isWide = picker.bits == 64;
    }

    // An element's offset, or -1 if its index is out of range. A negative index counts from the end.
    __aicore__ inline int64_t Offset(uint32_t row, uint32_t column) const
    {
        const int64_t at = row * indices.rowStride + column * indices.columnStride;
        int64_t index = isWide ? ((__gm__ int64_t*)firstIndex)[at] : ((__gm__ int32_t*)firstIndex)[at];
        index += index < 0 ? size : 0;
        return index < 0 || index >= size
                   ? -1
                   : table.offset + row * table.rowStride + column * table.columnStride + index * step;
    }
};

#if HAS_THREADS
constexpr uint32_t THREADS = 1024;

// A thread's index, counted from the front, or -1 if it is out of range.
__simt_callee__ __aicore__ inline int64_t IndexAt(GM_ADDR indices, bool isWide, int64_t at, int64_t size)
{
    int64_t index = isWide ? ((__gm__ int64_t*)indices)[at] : ((__gm__ int32_t*)indices)[at];
    index += index < 0 ? size : 0;
    return index < 0 || index >= size ? -1 : index;
}

template <typename T>
__simt_vf__ __aicore__ LAUNCH_BOUND(THREADS) inline void GatherByThreads(
    __ubuf__ T* dst, uint32_t rows, uint32_t columns, uint32_t pitch, __gm__ T* table, int64_t rowStride,
    int64_t columnStride, int64_t step, int64_t size, GM_ADDR indices, bool isWide, int64_t indexRowStride,
    int64_t indexColumnStride)
{
    for (uint32_t at = Simt::GetThreadIdx(); at < rows * columns; at += Simt::GetThreadNum()) {
        const uint32_t row = at / columns;
        const uint32_t column = at - row * columns;
        const int64_t index = IndexAt(indices, isWide, row * indexRowStride + column * indexColumnStride, size);
        dst[row * pitch + column] = index < 0 ? T(0) : table[row * rowStride + column * columnStride + index * step];
    }
}
#endif

template <typename T>
__aicore__ inline void GatherElements(const Bytes& dst, const Lookup& lookup, const Tile& tile, uint32_t pitch)
{
    const LocalTensor<T> to = dst.template ReinterpretCast<T>();
    __gm__ T* table = (__gm__ T*)lookup.memory;
#if HAS_THREADS
    Simt::VF_CALL<GatherByThreads<T>>(
        Simt::Dim3(Least(tile.rows * tile.columns, THREADS)), (__ubuf__ T*)to.GetPhyAddr(), tile.rows, tile.columns,
        pitch, table + lookup.table.offset, lookup.table.rowStride, lookup.table.columnStride, lookup.step, lookup.size,
        lookup.firstIndex, lookup.isWide, lookup.indices.rowStride, lookup.indices.columnStride);
#else
    Await<HardEvent::V_S>();
    for (uint32_t row = 0; row < tile.rows; ++row) {
        for (uint32_t column = 0; column < tile.columns; ++column) {
            const int64_t offset = lookup.Offset(row, column);
            to.SetValue(row * pitch + column, offset < 0 ? T(0) : table[offset]);
        }
    }
    Await<HardEvent::S_V>();
#endif
}

#if HAS_PACKED
__aicore__ inline void GatherBits(const Bytes& dst, const Lookup& lookup, const Tile& tile, uint32_t pitch,
                                  uint32_t bits)
{
    PipeBarrier<PIPE_ALL>();
    for (uint32_t row = 0; row < tile.rows; ++row) {
        uint32_t byte = 0;
        for (uint32_t column = 0; column < tile.columns; ++column) {
            const int64_t offset = lookup.Offset(row, column);
            const uint32_t code = offset < 0 ? 0 : lookup.memory[offset * bits / 8] >> offset * bits % 8;
            const uint32_t shift = column * bits % 8;
            byte = (shift == 0 ? 0 : byte) | (code & ((1U << bits) - 1)) << shift;
            dst.SetValue((row * pitch + column) * bits / 8, static_cast<uint8_t>(byte));
        }
    }
    PipeBarrier<PIPE_ALL>();
}
#endif

// Where one index names a whole row of the tile, the row is copied. An index that is out of range gives zeros.
__aicore__ inline void GatherTile(const Bytes& dst, const Walk& walk, const Access& access, const Tile& tile)
{
    constexpr uint32_t ROW_BITS = HAS_THREADS ? 1024 : 256;  // less is quicker element by element
    const Lookup lookup(walk, access, tile);
    const uint32_t bits = access.bits;
    const uint32_t pitch = walk.job.pitch;
    const bool isOnBytes = (lookup.table.offset | lookup.table.rowStride | lookup.step) * bits % 8 == 0;
    const bool hasRows = lookup.indices.columnStride == 0 && lookup.table.columnStride == 1 && isOnBytes;
    if (hasRows && walk.job.width * bits >= ROW_BITS) {
        const Runs run{1, static_cast<uint32_t>(BytesOf(tile.columns, bits)), 0, pitch * bits / 8};
        for (uint32_t row = 0; row < tile.rows; ++row) {
            const int64_t offset = lookup.Offset(row, 0);
            if (offset < 0) {
                Duplicate(dst[row * run.pitch].ReinterpretCast<uint32_t>(), 0U, run.pitch / sizeof(uint32_t));
            } else {
                CopyIn(dst[row * run.pitch], walk.Memory(access), offset * bits / 8, run);
            }
        }
    } else if (bits == 8) {
        GatherElements<uint8_t>(dst, lookup, tile, pitch);
    } else if (bits == 16) {
        GatherElements<uint16_t>(dst, lookup, tile, pitch);
    } else if (bits == 32) {
        GatherElements<uint32_t>(dst, lookup, tile, pitch);
    } else if (bits == 64) {
        GatherElements<uint64_t>(dst, lookup, tile, pitch);
    }
#if HAS_PACKED
    else {
        GatherBits(dst, lookup, tile, pitch, bits);
    }
#endif
    PipeBarrier<PIPE_V>();
}
