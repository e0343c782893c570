#if HAS_CUBE
// A softmax whose rows come a block of keys at a time. Each row keeps its largest score so far, and the sum of the
// powers of its scores less that one. When the largest grows, all that was summed before shrinks by one factor.
class OnlineSoftmax {
public:
    static constexpr uint32_t MAX_ROWS = 64;
    static constexpr uint32_t MAX_TILE_ROWS = 32;

    // Some of the rows, from `first` on, which is a multiple of 8.
    struct Rows {
        Floats data;
        uint32_t first;
        uint32_t count;
        uint32_t columns;
        uint32_t pitch;
    };

    __aicore__ inline explicit OnlineSoftmax(const Walk& walk)
        : largest_(Allocate(walk, SLOTS * MAX_ROWS)),
          totals_(Allocate(walk, SLOTS * MAX_ROWS)),
          factors_(Allocate(walk, SLOTS * MAX_ROWS)),
          blocks_(Allocate(walk, MAX_TILE_ROWS * BLOCK_FLOATS)),
          lanes_(Allocate(walk, MAX_TILE_ROWS * LANES))
    {
    }

    // Turns scores into powers.
    __aicore__ inline void Raise(const Rows& rows, const Step& step)
    {
        const Floats largest = Of(largest_, step.number, rows.first);
        const int32_t count = rows.count;
        Fold<FloatMax>(largest, rows);
        if (step.isFirst) {
            Maxs(largest, largest, -3.402823466e38F, count);  // finite, so that masked scores give 0 and not NaN
        } else {
            Max(largest, largest, Of(largest_, step.number - 1, rows.first), count);
        }
        PipeBarrier<PIPE_V>();
        Apply<Operation::SUBTRACT>(rows, largest);
        Exp(rows.data, rows.data, static_cast<int32_t>((rows.count - 1) * rows.pitch + rows.columns));
        PipeBarrier<PIPE_V>();
        Fold<FloatSum>(Of(totals_, step.number, rows.first), rows);
    }

    // Once all the rows of a step are raised, adds the totals of the steps before to theirs.
    __aicore__ inline void Carry(const Step& step, int32_t rows)
    {
        if (step.isFirst || rows == 0) {
            return;
        }
        const Floats factors = Of(factors_, step.number, 0);
        const Floats totals = Of(totals_, step.number, 0);
        Sub(factors, Of(largest_, step.number - 1, 0), Of(largest_, step.number, 0), rows);
        PipeBarrier<PIPE_V>();
        Exp(factors, factors, rows);
        PipeBarrier<PIPE_V>();
        Mul(lanes_, Of(totals_, step.number - 1, 0), factors, rows);
        PipeBarrier<PIPE_V>();
        Add(totals, totals, lanes_, rows);
        PipeBarrier<PIPE_V>();
    }

    // Adds a step's weighted values to their sums, and after the last step divides those by the totals.
    __aicore__ inline void Accumulate(const Rows& sums, const Floats& mixed, const Step& step)
    {
        const int32_t count = sums.count * sums.pitch;
        if (step.isFirst) {
            Adds(sums.data, mixed, 0.0F, count);
        } else {
            Apply<Operation::MULTIPLY>(sums, Of(factors_, step.number, sums.first));
            Add(sums.data, sums.data, mixed, count);
        }
        PipeBarrier<PIPE_V>();
        if (step.isLast) {
            Apply<Operation::DIVIDE>(sums, Of(totals_, step.number, sums.first));
        }
    }

private:
    enum class Operation { SUBTRACT, MULTIPLY, DIVIDE };

    static constexpr uint32_t BLOCK_FLOATS = BLOCK_BYTES / sizeof(float);
    static constexpr uint32_t LANES = REPEAT_BLOCKS * BLOCK_FLOATS;

    __aicore__ static inline Floats Allocate(const Walk& walk, uint32_t count)
    {
        return walk.Allocate(count * sizeof(float)).ReinterpretCast<float>();
    }

    // The step before is not yet mixed, so two steps have values for each row.
    __aicore__ static inline Floats Of(const Floats& values, int64_t step, uint32_t row)
    {
        return values[step % SLOTS * MAX_ROWS + row];
    }

    // Folds each row down to one repeat, and that to one value. Whole rows of whole repeats take one call.
    template <typename Op>
    __aicore__ inline void Fold(const Floats& dst, const Rows& rows)
    {
        const uint8_t step = rows.pitch / BLOCK_FLOATS;
        const uint8_t count = rows.count;
        const uint32_t repeats = rows.count * rows.pitch / LANES;
        if (rows.columns == rows.pitch && rows.pitch % LANES == 0 && repeats <= MAX_REPEATS) {
            if constexpr (IsSameType<Op, FloatSum>::value) {
                BlockReduceSum(lanes_, rows.data, repeats, LANES, 1, 1, REPEAT_BLOCKS);
            } else {
                BlockReduceMax(lanes_, rows.data, repeats, LANES, 1, 1, REPEAT_BLOCKS);
            }
            PipeBarrier<PIPE_V>();
            Op::Repeats(dst, lanes_, step, count, step / BLOCK_FLOATS);
        } else {
            const uint64_t first = Least(rows.columns, LANES);
            Adds(lanes_, rows.data, 0.0F, first, count, UnaryRepeatParams{1, 1, REPEAT_BLOCKS, step});
            PipeBarrier<PIPE_V>();
            for (uint32_t column = LANES; column < rows.columns; column += LANES) {
                const uint64_t lanes = Least(rows.columns - column, LANES);
                const BinaryRepeatParams params{1, 1, 1, REPEAT_BLOCKS, REPEAT_BLOCKS, step};
                Op::Join(lanes_, lanes_, rows.data[column], lanes, count, params);
                PipeBarrier<PIPE_V>();
            }
            Op::Repeats(dst, lanes_, first, count, REPEAT_BLOCKS);
        }
        PipeBarrier<PIPE_V>();
    }

    // Works one value into each row. A block is filled with it, and read with a stride of 0.
    template <Operation OPERATION>
    __aicore__ inline void Apply(const Rows& rows, const Floats& values)
    {
        Brcb(blocks_, values, RoundUp(rows.count, REPEAT_BLOCKS) / REPEAT_BLOCKS, {1, REPEAT_BLOCKS});
        PipeBarrier<PIPE_V>();
        const uint8_t step = rows.pitch / BLOCK_FLOATS;
        const uint8_t repeats = rows.count;
        const BinaryRepeatParams params{1, 1, 0, step, step, 1};
        for (uint32_t column = 0; column < rows.columns; column += LANES) {
            const Floats part = rows.data[column];
            const uint64_t lanes = Least(rows.columns - column, LANES);
            if constexpr (OPERATION == Operation::SUBTRACT) {
                Sub(part, part, blocks_, lanes, repeats, params);
            } else if constexpr (OPERATION == Operation::MULTIPLY) {
                Mul(part, part, blocks_, lanes, repeats, params);
            } else {
                Div(part, part, blocks_, lanes, repeats, params);
            }
        }
        PipeBarrier<PIPE_V>();
    }

    const Floats largest_;
    const Floats totals_;
    const Floats factors_;
    const Floats blocks_;
    const Floats lanes_;
};
#endif
