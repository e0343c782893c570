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

// What a fold may use. Each buffer holds a tile, and a granule more.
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

// Many rows are folded together, a repeat for each. A few long ones are folded one by one.
template <typename Op>
__aicore__ inline void FoldNatively(const Bytes& totals, const Matrix& matrix, const FoldRoom& room)
{
    constexpr uint32_t BATCH = 248;  // rows, whose results end on a block
    const LocalTensor<float> data = matrix.data.ReinterpretCast<float>();
    const LocalTensor<float> results = room.vector.ReinterpretCast<float>();
    const uint32_t blocks = matrix.pitch * sizeof(float) / BLOCK_BYTES;
    const bool isLong = !Op::FOLDS_REPEATS || blocks > UINT8_MAX || matrix.rows < matrix.columns / REPEAT_WORDS;
    for (uint32_t row = 0; row < matrix.rows; row += isLong ? 1 : BATCH) {
        const LocalTensor<float> first = data[row * matrix.pitch];
        if (isLong) {
            Op::Row(results[row], first, room.spare.ReinterpretCast<float>(), matrix.columns);
            PipeBarrier<PIPE_V>();
            continue;
        }
        const uint8_t rows = Least(matrix.rows - row, BATCH);
        const uint8_t step = blocks;
        for (uint32_t column = REPEAT_WORDS; column < matrix.columns; column += REPEAT_WORDS) {
            const uint64_t lanes = Least(matrix.columns - column, REPEAT_WORDS);
            Op::Join(first, first, first[column], lanes, rows, BinaryRepeatParams{1, 1, 1, step, step, step});
            PipeBarrier<PIPE_V>();
        }
        Op::Repeats(results[row], first, Least(matrix.columns, REPEAT_WORDS), rows, step);
    }
    PipeBarrier<PIPE_V>();
    Combine<Op>(totals, totals, room.vector, matrix.rows, room.work);
}

// Folds each row into its element of `totals`.
template <typename Op>
__aicore__ inline void FoldRows(const Bytes& totals, const Matrix& matrix, const FoldRoom& room)
{
    if constexpr (Op::IS_NATIVE) {
        FoldNatively<Op>(totals, matrix, room);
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
}
