// A combiner has a Type, the bits of its IDENTITY, and Combine, which joins two tiles element by element.
// If IS_NATIVE, it has the chip's own calls in place of Combine.

constexpr uint32_t REPEAT_WORDS = 64;

// Part of a tile, which a fold may overwrite.
struct Matrix {
    Bytes data;
    uint32_t rows;
    uint32_t columns;
    uint32_t pitch;
};

// What a fold may use. Each buffer holds a tile and a granule more, unless the job `foldsInLittleRoom`.
struct FoldRoom {
    Work work;
    Bytes spare;
    Bytes turned;
    Bytes table;
    Bytes vector;  // a value for each row
};

template <typename Op>
__aicore__ inline void FillIdentity(const Bytes& dst, uint32_t count)
{
    if constexpr (sizeof(typename Op::Type) == sizeof(uint64_t)) {
        Duplicate64(dst.ReinterpretCast<uint64_t>(), Op::IDENTITY, count);
    } else {
        Duplicate(dst.ReinterpretCast<uint32_t>(), static_cast<uint32_t>(Op::IDENTITY), count);
    }
    PipeBarrier<PIPE_V>();
}

template <typename Op>
__aicore__ inline void Combine(const Bytes& dst, const Bytes& a, const Bytes& b, uint32_t length, const Work& work)
{
    using T = typename Op::Type;
    const uint32_t count = Op::IS_NATIVE ? length : RoundUp(length, GRANULE);
    const uint32_t bytes = count * sizeof(T);
    if constexpr (Op::IS_NATIVE) {
        Op::Join(Typed<T>(dst, bytes), Typed<T>(a, bytes), Typed<T>(b, bytes), static_cast<int32_t>(count));
    } else {
        Op::Combine(Typed<T>(dst, bytes), Typed<T>(a, bytes), Typed<T>(b, bytes), work, count);
    }
    PipeBarrier<PIPE_V>();
}

// Folds each column into its element of `totals`, by joining the upper half of the rows with the lower.
template <typename Op>
__aicore__ inline void FoldColumns(const Bytes& totals, const Matrix& matrix, const FoldRoom& room)
{
    const uint32_t rowBytes = matrix.pitch * sizeof(typename Op::Type);
    bool isInSpare = false;
    for (uint32_t rows = matrix.rows; rows != 0; rows /= 2, isInSpare = !isInSpare) {
        const Bytes& from = isInSpare ? room.spare : matrix.data;
        const Bytes& to = isInSpare ? matrix.data : room.spare;
        if (rows % 2 != 0) {
            Combine<Op>(totals, totals, from[(rows - 1) * rowBytes], matrix.columns, room.work);
        }
        if (rows > 1) {
            Combine<Op>(to, from, from[rows / 2 * rowBytes], rows / 2 * matrix.pitch, room.work);
        }
    }
}

template <typename Op>
__aicore__ inline void FoldTransposed(const Bytes& totals, const Matrix& matrix, const FoldRoom& room)
{
    const uint32_t pitch = RoundUp(matrix.rows, BLOCK_BYTES / sizeof(uint32_t));
    const Ramp ramp{0, 1, static_cast<int32_t>(matrix.pitch), matrix.columns, matrix.rows, pitch};
    Rearrange(room.turned, matrix.data, ramp, 8 * sizeof(typename Op::Type), room.table);
    FoldColumns<Op>(totals, {room.turned, matrix.columns, matrix.rows, pitch}, room);
}

// Folds each block of rows that are whole repeats, which is far quicker than folding whole repeats.
// Gives the narrower matrix in `to`, or else the same one.
template <typename Op>
__aicore__ inline Matrix FoldBlocks(const Matrix& matrix, const Bytes& to)
{
#if HAS_BLOCK_REDUCE
    constexpr uint32_t BLOCK_WORDS = BLOCK_BYTES / sizeof(float);
    const bool isPacked = matrix.rows == 1 || matrix.columns == matrix.pitch;
    if (isPacked && matrix.columns % REPEAT_WORDS == 0 && matrix.columns > REPEAT_WORDS) {
        const uint32_t repeats = matrix.rows * matrix.columns / REPEAT_WORDS;
        for (uint32_t done = 0; done < repeats; done += MAX_REPEATS) {
            Op::Blocks(to.ReinterpretCast<float>()[done * BLOCK_WORDS],
                       matrix.data.ReinterpretCast<float>()[done * REPEAT_WORDS], Least(repeats - done, MAX_REPEATS));
        }
        PipeBarrier<PIPE_V>();
        return {to, matrix.rows, matrix.columns / BLOCK_WORDS, matrix.columns / BLOCK_WORDS};
    }
#else
    (void)to;
#endif
    return matrix;
}

#if HAS_REGISTERS
template <typename Op>
__simd_vf__ inline void LoopOfFold(__ubuf__ float* totals, __ubuf__ float* data, uint16_t rows, uint32_t columns,
                                   uint32_t pitch)
{
    Reg::RegTensor<float> lanes, terms, total;
    const uint16_t steps = (columns + REPEAT_WORDS - 1) / REPEAT_WORDS;
    uint32_t firstCount = columns;
    Reg::MaskReg first = Reg::UpdateMask<float>(firstCount);
    for (uint16_t row = 0; row < rows; ++row) {
        uint32_t count = firstCount;
        Reg::LoadAlign(lanes, data + row * pitch);
        for (uint16_t i = 1; i < steps; ++i) {
            Reg::MaskReg active = Reg::UpdateMask<float>(count);
            Reg::LoadAlign(terms, data + row * pitch + i * REPEAT_WORDS);
            Op::JoinLanes(lanes, terms, active);
        }
        Reg::Reduce<Op::OF_LANES>(terms, lanes, first);
        Reg::LoadAlign<float, Reg::LoadDist::DIST_BRC_B32>(total, totals + row);
        Op::JoinLanes(total, terms, first);
        Reg::StoreAlign<float, Reg::StoreDist::DIST_FIRST_ELEMENT_B32>(totals + row, total, first);
    }
}
#endif

// Each row has a call of its own, which leaves it as it is.
template <typename Op>
__aicore__ inline void FoldOneByOne(const Bytes& totals, const Matrix& matrix, const FoldRoom& room)
{
    for (uint32_t row = 0; row < matrix.rows; ++row) {
        Op::Row(room.vector.ReinterpretCast<float>()[row], matrix.data.ReinterpretCast<float>()[row * matrix.pitch],
                room.spare.ReinterpretCast<float>(), matrix.columns);
        PipeBarrier<PIPE_V>();
    }
    Combine<Op>(totals, totals, room.vector, matrix.rows, room.work);
}

// Returns whether the matrix is as it was.
template <typename Op>
__aicore__ inline bool FoldNatively(const Bytes& totals, const Matrix& whole, const FoldRoom& room)
{
#if HAS_REGISTERS
    // Each step along a row waits for the one before, so it takes several rows to keep the unit busy.
    constexpr uint32_t MANY_ROWS = 8, MANY_STEPS = 16;
    const bool isLong = whole.rows < MANY_ROWS && whole.columns > MANY_STEPS * REPEAT_WORDS;
    const Matrix matrix = isLong ? FoldBlocks<Op>(whole, room.spare) : whole;
    if (isLong && matrix.columns == whole.columns) {
        FoldOneByOne<Op>(totals, whole, room);
    } else {
        asc_vf_call<LoopOfFold<Op>>((__ubuf__ float*)totals.GetPhyAddr(), (__ubuf__ float*)matrix.data.GetPhyAddr(),
                                    static_cast<uint16_t>(matrix.rows), matrix.columns, matrix.pitch);
    }
    return true;
#else
    const Matrix once = Op::FOLDS_REPEATS ? FoldBlocks<Op>(whole, room.spare) : whole;
    const bool isNarrowed = once.columns < whole.columns;
    const Matrix matrix = isNarrowed ? FoldBlocks<Op>(once, room.spare[once.rows * once.pitch * sizeof(float)]) : once;
    const uint32_t blocks = matrix.pitch * sizeof(float) / BLOCK_BYTES;
    if (!isNarrowed && (!Op::FOLDS_REPEATS || blocks > UINT8_MAX || whole.rows < whole.columns / REPEAT_WORDS)) {
        FoldOneByOne<Op>(totals, whole, room);
        return true;
    }
    // Many rows are folded together, a repeat for each.
    constexpr uint32_t BATCH = 248;  // rows, whose results end on a block
    for (uint32_t row = 0; row < matrix.rows; row += BATCH) {
        const LocalTensor<float> first = matrix.data.ReinterpretCast<float>()[row * matrix.pitch];
        const uint8_t rows = Least(matrix.rows - row, BATCH);
        const uint8_t step = rows > 1 ? blocks : 0;
        for (uint32_t column = REPEAT_WORDS; column < matrix.columns; column += REPEAT_WORDS) {
            const uint64_t lanes = Least(matrix.columns - column, REPEAT_WORDS);
            Op::Join(first, first, first[column], lanes, rows, BinaryRepeatParams{1, 1, 1, step, step, step});
            PipeBarrier<PIPE_V>();
        }
        Op::Repeats(room.vector.ReinterpretCast<float>()[row], first, Least(matrix.columns, REPEAT_WORDS), rows, step);
    }
    PipeBarrier<PIPE_V>();
    Combine<Op>(totals, totals, room.vector, matrix.rows, room.work);
    return isNarrowed || matrix.columns <= REPEAT_WORDS;
#endif
}

// Folds each row into its element of `totals`. Returns whether the matrix is sure to be as it was.
template <typename Op>
__aicore__ inline bool FoldRows(const Bytes& totals, const Matrix& matrix, const FoldRoom& room)
{
    if constexpr (Op::IS_NATIVE) {
        return FoldNatively<Op>(totals, matrix, room);
    } else if (matrix.rows > 1 || matrix.columns <= REPEAT_WORDS) {
        FoldTransposed<Op>(totals, matrix, room);
    } else {
        // One long row is folded as a matrix of its own, down to one repeat.
        const uint32_t whole = matrix.columns / REPEAT_WORDS;
        const uint32_t rest = matrix.columns % REPEAT_WORDS;
        if (rest != 0) {
            const Bytes end = matrix.data[whole * REPEAT_WORDS * sizeof(typename Op::Type)];
            FoldTransposed<Op>(totals, {end, 1, rest, REPEAT_WORDS}, room);
        }
        FillIdentity<Op>(room.vector, REPEAT_WORDS);
        FoldColumns<Op>(room.vector, {matrix.data, whole, REPEAT_WORDS, REPEAT_WORDS}, room);
        FoldTransposed<Op>(totals, {room.vector, 1, REPEAT_WORDS, REPEAT_WORDS}, room);
    }
    return false;
}
