// One queue carries a tile of every output.
class Outputs {
public:
    __aicore__ inline explicit Outputs(const Walk& walk) : walk_(walk), spare_(walk.Allocate(2 * BLOCK_BYTES))
    {
        walk.pipe.InitBuffer(queue_, walk.job.buffers, walk.job.outputBytes);
    }

    __aicore__ inline void Open() { buffer_ = queue_.AllocTensor<uint8_t>(); }

    template <typename T>
    __aicore__ inline LocalTensor<T> Of(const Access& access, uint32_t count) const
    {
        return Typed<T>(buffer_[access.place], BytesOf(count, access.bits));
    }

    // Stores the accesses [first, end), each element once. `isVector` is for one value from each row of the tile.
    __aicore__ inline void Store(uint32_t first, uint32_t end, const Tile& tile, bool isVector = false)
    {
        queue_.EnQue(buffer_);
        buffer_ = queue_.DeQue<uint8_t>();
        for (uint32_t store = first; store < end; ++store) {
            const Access& access = walk_.AccessAt(store);
            Window window = walk_.Locate(access, tile);
            if (isVector) {
                window = {window.offset, 0, 1, 1, window.rows * window.columns, window.isRepeat};
            }
            if (access.route != Route::NONE && !window.isRepeat) {
                Write(access, window);
            }
        }
#if !HAS_COPY_PAD
#if HAS_JOBS
        Await<HardEvent::MTE3_MTE2>();  // a border is loaded from its own tensor, with the bytes after it
#endif
#endif
        queue_.FreeTensor(buffer_);
    }

    __aicore__ inline void Send(const Access& access, int64_t start, const Bytes& src, const Runs& runs)
    {
#if !HAS_COPY_PAD
        if (access.route == Route::TINY) {
            StoreTiny(walk_.Memory(access), start, src, runs);
            return;
        }
#endif
        CopyOut(walk_.Memory(access), start, src, runs, spare_);
    }

    // For tiles whose rows lie closer than the job's.
    __aicore__ inline void SetPitch(uint32_t pitch) { pitch_ = pitch; }

private:
    __aicore__ inline void Write(const Access& access, const Window& window)
    {
#if HAS_PACKED
        if (access.bits < 8 && access.route != Route::DIRECT) {
            for (uint32_t row = 0; row < window.rows; ++row) {
                Patch(access, window.offset + row * window.rowStride, row * walk_.job.pitch, window.columns);
            }
            return;
        }
#endif
        Runs rows = walk_.RowsOf(window, access.bits);
        rows.pitch = pitch_ * access.bits / 8;
        Send(access, window.offset * access.bits / 8, buffer_[access.place], rows);
    }

#if HAS_PACKED
    // Puts elements of the tile, from `first` on, among those that their bytes already hold.
    __aicore__ inline void Patch(const Access& access, int64_t offset, uint32_t first, uint32_t count)
    {
        const Bytes block = spare_[BLOCK_BYTES];
        const uint32_t perByte = 8 / access.bits;
        for (uint32_t done = 0; done < count;) {
            const uint32_t skipped = (offset + done) % perByte;
            const uint32_t length = Least(count - done, BLOCK_BYTES * perByte - skipped);
            const Runs run{1, static_cast<uint32_t>(BytesOf(skipped + length, access.bits)), 0, BLOCK_BYTES};
            PipeBarrier<PIPE_ALL>();
            CopyIn(block, walk_.Memory(access), (offset + done) / perByte, run);
            Await<HardEvent::MTE2_S>();
            for (uint32_t at = 0; at < length; ++at) {
                CopyBits(block, skipped + at, buffer_[access.place], first + done + at, access.bits);
            }
            PipeBarrier<PIPE_ALL>();
            Send(access, (offset + done) / perByte, block, run);
            done += length;
        }
    }
#endif

    const Walk& walk_;
    Bytes spare_;
    uint32_t pitch_ = walk_.job.pitch;
    TQue<TPosition::VECOUT, 1> queue_;
    Bytes buffer_;
};
