constexpr uint32_t REPEAT_BLOCKS = 8;
constexpr uint32_t MAX_REPEATS = 255;

// A matrix whose element (row, column) is first + row * rowStep + column * columnStep.
struct Ramp {
    int32_t first;
    int32_t rowStep;
    int32_t columnStep;
    uint32_t rows;
    uint32_t columns;
    uint32_t pitch;  // its rows go on to here, repeating their last column
};

__aicore__ inline void FillRamp(const LocalTensor<int32_t>& dst, const Ramp& ramp, int32_t scale)
{
#if HAS_GATHER
    CreateVecIndex(dst, static_cast<int32_t>(0), ramp.pitch);
    PipeBarrier<PIPE_V>();
    Mins(dst, dst, static_cast<int32_t>(ramp.columns - 1), ramp.pitch);
    PipeBarrier<PIPE_V>();
    Muls(dst, dst, ramp.columnStep * scale, ramp.pitch);
    PipeBarrier<PIPE_V>();
    Adds(dst, dst, ramp.first * scale, ramp.pitch);
    PipeBarrier<PIPE_V>();
    for (uint32_t done = 1; done < ramp.rows; done *= 2) {
        const int32_t step = static_cast<int32_t>(done) * ramp.rowStep * scale;
        Adds(dst[done * ramp.pitch], dst, step, Least(done, ramp.rows - done) * ramp.pitch);
        PipeBarrier<PIPE_V>();
    }
#else
    Await<HardEvent::V_S>();
    for (uint32_t at = 0; at < ramp.rows * ramp.pitch; ++at) {
        const int32_t row = at / ramp.pitch;
        const int32_t column = Least(at % ramp.pitch, ramp.columns - 1);
        dst.SetValue(at, (ramp.first + row * ramp.rowStep + column * ramp.columnStep) * scale);
    }
    Await<HardEvent::S_V>();
#endif
}

// Fills rows of `blocks` blocks. In `src`, rows are `rowStep` blocks apart, and their blocks `blockStep`.
// Where there is no Copy, Or with itself does the same with a second read.
__aicore__ inline void RepeatBlocks(const Bytes& dst, const Bytes& src, uint32_t rows, uint32_t blocks, uint8_t rowStep,
                                    uint8_t blockStep)
{
    constexpr uint32_t LANES = BLOCK_BYTES / sizeof(uint16_t);
    const LocalTensor<uint16_t> to = dst.ReinterpretCast<uint16_t>();
    const LocalTensor<uint16_t> from = src.ReinterpretCast<uint16_t>();
    const bool repeatsDown = blocks <= UINT8_MAX && rows * REPEAT_BLOCKS >= blocks;
    const uint8_t toStep = repeatsDown ? blocks : REPEAT_BLOCKS;
    const uint8_t fromStep = repeatsDown ? rowStep : REPEAT_BLOCKS * blockStep;
    for (uint32_t row = 0; row < rows; row += repeatsDown ? MAX_REPEATS : 1) {
        for (uint32_t block = 0; block < blocks;) {
            const uint32_t width = Least(blocks - block, REPEAT_BLOCKS);
            const uint8_t repeats = Least(repeatsDown ? rows - row : (blocks - block) / width, MAX_REPEATS);
            const LocalTensor<uint16_t> part = from[(row * rowStep + block * blockStep) * LANES];
            const LocalTensor<uint16_t> place = to[(row * blocks + block) * LANES];
            const uint64_t lanes = width * LANES;
#if HAS_STRIDED_COPY
            Copy(place, part, lanes, repeats, CopyRepeatParams{1, blockStep, toStep, fromStep});
#else
            Or(place, part, part, lanes, repeats,
               BinaryRepeatParams{1, blockStep, blockStep, toStep, fromStep, fromStep});
#endif
            block += repeatsDown ? width : width * repeats;
        }
    }
}

#if HAS_REGISTERS
__simd_vf__ inline void LoopOfFillRows(__ubuf__ uint32_t* dst, __ubuf__ uint32_t* words, uint16_t rows, uint32_t pitch)
{
    constexpr uint32_t LANES = GetVecLen() / sizeof(uint32_t);
    const uint16_t steps = (pitch + LANES - 1) / LANES;
    Reg::RegTensor<uint32_t> word;
    for (uint16_t row = 0; row < rows; ++row) {
        uint32_t count = pitch;
        Reg::LoadAlign<uint32_t, Reg::LoadDist::DIST_BRC_B32>(word, words + row);
        for (uint16_t i = 0; i < steps; ++i) {
            Reg::MaskReg active = Reg::UpdateMask<uint32_t>(count);
            Reg::StoreAlign(dst + row * pitch + i * LANES, word, active);
        }
    }
}
#endif

template <typename T>
__aicore__ inline void PickOneByOne(const Bytes& dst, const Bytes& src, const Ramp& ramp)
{
    const LocalTensor<T> to = dst.template ReinterpretCast<T>();
    const LocalTensor<T> from = src.template ReinterpretCast<T>();
    Await<HardEvent::V_S>();
    for (uint32_t row = 0; row < ramp.rows; ++row) {
        const int32_t first = ramp.first + static_cast<int32_t>(row) * ramp.rowStep;
        if (ramp.columnStep == 0 && sizeof(T) <= sizeof(uint32_t)) {
            const uint32_t word = from.GetValue(first) * (UINT32_MAX / static_cast<T>(UINT32_MAX));
            const uint32_t words = ramp.pitch * sizeof(T) / sizeof(uint32_t);
            Duplicate(dst.template ReinterpretCast<uint32_t>()[row * words], word, words);
            continue;
        }
        for (uint32_t column = 0; column < ramp.columns; ++column) {
            to.SetValue(row * ramp.pitch + column,
                        from.GetValue(first + static_cast<int32_t>(column) * ramp.columnStep));
        }
    }
    Await<HardEvent::S_V>();
    Await<HardEvent::S_MTE2>();
}

template <typename T>
__aicore__ inline void Pick(const Bytes& dst, const Bytes& src, const Ramp& ramp, const Bytes& table)
{
    constexpr bool IS_COMMON = sizeof(T) == sizeof(uint16_t) || sizeof(T) == sizeof(uint32_t);
    [[maybe_unused]] const bool fillsRows = ramp.first == 0 && ramp.rowStep == 1 && ramp.columnStep == 0;
#if HAS_REGISTERS
    if (fillsRows && sizeof(T) == sizeof(uint32_t)) {
        asc_vf_call<LoopOfFillRows>((__ubuf__ uint32_t*)dst.GetPhyAddr(), (__ubuf__ uint32_t*)src.GetPhyAddr(),
                                    static_cast<uint16_t>(ramp.rows), ramp.pitch);
        return;
    }
#endif
    if constexpr (IS_COMMON && HAS_BRCB) {
        if (fillsRows) {
            const uint32_t repeats = RoundUp(ramp.rows, REPEAT_BLOCKS) / REPEAT_BLOCKS;
            constexpr uint32_t BATCH = 128;  // repeats, whose sources end on a block
            for (uint32_t done = 0; done < repeats; done += BATCH) {
                Brcb(table[done * REPEAT_BLOCKS * BLOCK_BYTES].template ReinterpretCast<T>(),
                     src.template ReinterpretCast<T>()[done * REPEAT_BLOCKS], Least(repeats - done, BATCH), {1, 8});
            }
            PipeBarrier<PIPE_V>();
            RepeatBlocks(dst, table, ramp.rows, ramp.pitch * sizeof(T) / BLOCK_BYTES, 1, 0);
            return;
        }
    }
    if constexpr (IS_COMMON ? HAS_GATHER : HAS_ANY_GATHER) {
        FillRamp(table.template ReinterpretCast<int32_t>(), ramp, sizeof(T));
        Gather(dst.template ReinterpretCast<T>(), src.template ReinterpretCast<T>(),
               table.template ReinterpretCast<uint32_t>(), 0, ramp.rows * ramp.pitch);
    } else {
        PickOneByOne<T>(dst, src, ramp);
    }
}

// Gives each element of `dst` the element of `src` that the ramp names. `table` has a word for each.
__aicore__ inline void Rearrange(const Bytes& dst, const Bytes& src, const Ramp& ramp, uint32_t bits,
                                 const Bytes& table)
{
    if (ramp.first == 0 && ramp.rowStep == 0 && ramp.columnStep == 1) {
        RepeatBlocks(dst, src, ramp.rows, ramp.pitch * bits / 8 / BLOCK_BYTES, 0, 1);
    } else if (bits == 8) {
        Pick<uint8_t>(dst, src, ramp, table);
    } else if (bits == 16) {
        Pick<uint16_t>(dst, src, ramp, table);
    } else if (bits == 32) {
        Pick<uint32_t>(dst, src, ramp, table);
    } else if (bits == 64) {
        Pick<uint64_t>(dst, src, ramp, table);
    }
#if HAS_PACKED
    else {
        Duplicate(dst.ReinterpretCast<uint32_t>(), 0U, ramp.rows * ramp.pitch * bits / 32);
        Await<HardEvent::V_S>();
        for (uint32_t at = 0; at < ramp.rows * ramp.columns; ++at) {
            const int32_t row = at / ramp.columns;
            const int32_t column = at % ramp.columns;
            CopyBits(dst, row * ramp.pitch + column, src, ramp.first + row * ramp.rowStep + column * ramp.columnStep,
                     bits);
        }
        Await<HardEvent::S_V>();
        Await<HardEvent::S_MTE2>();
    }
#endif
    PipeBarrier<PIPE_V>();
}
