// Adds the inputs that are broadcast, stepped, flipped or transposed. Each is copied to a staging buffer and
// rearranged into a place of its own, where it stays for as long as the tiles need the same elements.
class StagedInputs {
public:
    __aicore__ inline explicit StagedInputs(const Walk& walk)
        : walk_(walk),
          direct_(walk),
          staged_(walk.Allocate(walk.job.stagedBytes)),
          table_(walk.Allocate(walk.job.tableBytes))
    {
        walk.pipe.InitBuffer(staging_, walk.job.stagingBuffers, walk.job.stagingBytes);
        for (uint32_t load = 0; load < walk.job.loads; ++load) {
            held_[load] = {0, 0, 0};
        }
    }

    __aicore__ inline void Fetch(const Tile& tile, uint64_t wanted)
    {
        FetchStaged(tile, wanted);
        direct_.Fetch(tile, wanted);
    }

    __aicore__ inline void FetchStaged(const Tile& tile, uint64_t wanted)
    {
        for (uint32_t load = 0; load < walk_.job.loads; ++load) {
            const Access& access = walk_.AccessAt(load);
            if (access.route == Route::NONE || access.route == Route::DIRECT || (wanted >> load & 1) == 0) {
                continue;
            }
            Held& held = held_[load];
#if HAS_LOOKUPS
            if (access.route == Route::PICKED) {
                Pick(access, tile, held);
                continue;
            }
#endif
            const Window window = walk_.Locate(access, tile);
            if (held.offset != window.offset || held.rows != window.rows || held.columns != window.columns) {
                held = {window.offset, window.rows, window.columns};
                Prepare(access, window);
            }
        }
    }

    __aicore__ inline DirectInputs& Direct() { return direct_; }

    __aicore__ inline Bytes Of(const Access& access) const
    {
        return access.route == Route::DIRECT ? direct_.Of(access) : staged_[access.place];
    }

    __aicore__ inline void Release() { direct_.Release(); }

    __aicore__ inline const Bytes& Table() const { return table_; }

private:
    struct Held {
        int64_t offset;
        uint32_t rows;
        uint32_t columns;
    };

    // One axis of a window, turned to ascend in global memory.
    struct Axis {
        uint32_t size;
        int64_t stride;
        int32_t step;  // in the staging buffer; negative if the axis was turned
    };

#if HAS_LOOKUPS
    __aicore__ inline void Pick(const Access& access, const Tile& tile, Held& held)
    {
        const Lookup lookup(walk_, access, tile);
        const int64_t first = lookup.Offset(0, 0);
        uint32_t alike = 1;
        while (alike < tile.rows && lookup.Offset(alike, 0) == first) {
            ++alike;
        }
        if (held.offset != first || held.rows < tile.rows || alike < tile.rows) {
            Await<HardEvent::V_MTE2>();
            GatherTile(staged_[access.place], walk_, access, tile);
            Await<HardEvent::MTE2_V>();
            held = {first, alike, tile.columns};
        }
    }
#endif

    __aicore__ inline void Prepare(const Access& access, const Window& window)
    {
        const Bytes dst = staged_[access.place];
        const uint32_t rows = window.rowStride == 0 ? walk_.job.height : window.rows;
        const uint32_t columns = window.columnStride == 0 ? walk_.job.width : window.columns;
        Ramp ramp{0, 0, 0, rows, columns, walk_.job.pitch};
        if (access.route == Route::ZEROS) {
            Duplicate(dst.ReinterpretCast<uint32_t>(), 0U, rows * ramp.pitch * access.bits / 32);
            PipeBarrier<PIPE_V>();
        } else if (access.route == Route::POSITIONS) {
            ramp.first = window.offset;
            ramp.rowStep = window.rowStride;
            ramp.columnStep = window.columnStride;
            FillRamp(dst.ReinterpretCast<int32_t>(), ramp, 1);
#if HAS_LOOKUPS
        } else if (access.route == Route::LISTED) {
            const uint32_t words = access.bits / 32;
            for (uint32_t at = 0; at < columns * words; ++at) {
                const int64_t number = walk_.Extras(access)[window.offset + at / words];
                dst.ReinterpretCast<uint32_t>().SetValue(at, static_cast<uint32_t>(number >> at % words * 32));
            }
            Await<HardEvent::S_V>();
#endif
        } else {
            Bytes raw = staging_.AllocTensor<uint8_t>();
            Stage(raw, access, window, ramp);
            staging_.EnQue(raw);
            raw = staging_.DeQue<uint8_t>();
            Rearrange(dst, raw, ramp, access.bits, table_);
            staging_.FreeTensor(raw);
        }
    }

    // Copies the window as runs along its `inner` axis, and says in the ramp where each element went.
    __aicore__ inline void Stage(const Bytes& raw, const Access& access, const Window& window, Ramp& ramp) const
    {
        int64_t offset = window.offset;
        Axis row = Ascending(window.rows, window.rowStride, offset);
        Axis column = Ascending(window.columns, window.columnStride, offset);
        Axis& inner = access.route == Route::BY_ROWS ? column : row;
        Axis& outer = access.route == Route::BY_ROWS ? row : column;
        const GlobalBytes memory = walk_.Memory(access);
        const int64_t bits = access.bits;
        const int64_t start = offset * bits / 8;
        ramp.first = offset * bits % 8 / bits;
        uint32_t pitch = inner.size * BLOCK_BYTES;
        if (access.isSparse) {
            const Runs elements{inner.size, static_cast<uint32_t>(bits / 8), inner.stride * bits / 8, BLOCK_BYTES};
            for (uint32_t run = 0; run < outer.size; ++run) {
                CopyIn(raw[run * pitch], memory, start + run * outer.stride * bits / 8, elements);
            }
            inner.step *= BLOCK_BYTES * 8 / bits;
        } else {
            const uint32_t bytes = BytesOf(ramp.first + (inner.size - 1) * inner.stride + 1, bits);
            pitch = RoundUp(bytes, BLOCK_BYTES);
            CopyIn(raw, memory, start, {outer.size, bytes, outer.stride * bits / 8, pitch});
            inner.step *= inner.stride;
        }
        outer.step *= pitch * 8 / bits;
        ramp.first += Turned(row) + Turned(column);
        ramp.rowStep = row.step;
        ramp.columnStep = column.step;
    }

    __aicore__ static inline Axis Ascending(uint32_t size, int64_t stride, int64_t& offset)
    {
        if (size == 1) {
            return {1, 0, 0};
        }
        offset += stride < 0 ? (size - 1) * stride : 0;
        return {size, stride < 0 ? -stride : stride, stride < 0 ? -1 : 1};
    }

    // How far into the staging buffer an axis's first element lies.
    __aicore__ static inline int32_t Turned(const Axis& axis)
    {
        return axis.step < 0 ? -axis.step * static_cast<int32_t>(axis.size - 1) : 0;
    }

    const Walk& walk_;
    DirectInputs direct_;
    Bytes staged_;
    Bytes table_;
    TQue<TPosition::VECIN, 1> staging_;
    Held held_[MAX_LOADS];
};
