// Makes each row the total of `carry` and the rows up to it, and leaves the last in `carry`. After a round, each row
// holds twice as many.
template <typename Op>
__aicore__ inline void ScanColumns(const Bytes& carry, const Matrix& matrix, const FoldRoom& room)
{
    const uint32_t rowBytes = matrix.pitch * sizeof(typename Op::Type);
    for (uint32_t held = 0; held < matrix.rows; held = held == 0 ? 1 : 2 * held) {
        const Bytes later = matrix.data[held * rowBytes];
        const uint32_t rows = held == 0 ? 1 : matrix.rows - held;
        Combine<Op>(room.spare, held == 0 ? carry : matrix.data, later, rows * matrix.pitch, room.work);
        DataCopy(later, room.spare, rows * rowBytes);
        PipeBarrier<PIPE_V>();
    }
    DataCopy(carry, matrix.data[(matrix.rows - 1) * rowBytes], rowBytes);
    PipeBarrier<PIPE_V>();
}

// A Reduction whose last pass turns terms into running totals.
class Scan : public Reduction {
public:
    __aicore__ inline Scan(const Walk& walk, uint32_t tiles, uint32_t values, uint32_t elementBytes, bool isNative)
        : Reduction(walk, tiles, values, elementBytes, isNative)
    {
    }

    // Scans tile 0 in place. `value` carries each row's total from one piece to the next.
    template <typename Op>
    __aicore__ inline void Accumulate(uint32_t value)
    {
        PipeBarrier<PIPE_V>();
        const Access& covered = walk_.AccessAt(job_.loads + job_.stores + value);
        if (walk_.tiling.numbers[covered.strides + foldedAxis_] == 0) {
            return;  // each row is one term, broadcast to the job's shape
        }
        if (job_.foldsColumns) {
            ScanColumns<Op>(ValueAt(value), {TileAt(0), piece_.rows, piece_.columns, job_.pitch}, room_);
            return;
        }
        // Rows are turned into columns. One row alone then takes eight times its room, so it goes in parts.
        constexpr uint32_t BYTES = sizeof(typename Op::Type);
        const uint32_t lanes = RoundUp(piece_.rows, 8);
        const uint32_t span = job_.height > 1 ? piece_.columns : job_.capacity / 8;
        for (uint32_t first = 0; first < piece_.columns; first += span) {
            const Bytes part = TileAt(0)[first * BYTES];
            const uint32_t length = Least(piece_.columns - first, span);
            const uint32_t pitch = job_.height > 1 ? job_.pitch : RoundUp(length, 8);
            const Ramp there{0, 1, static_cast<int32_t>(pitch), length, piece_.rows, lanes};
            const Ramp back{0, 1, static_cast<int32_t>(lanes), piece_.rows, length, pitch};
            Rearrange(room_.turned, part, there, 8 * BYTES, room_.table);
            ScanColumns<Op>(ValueAt(value), {room_.turned, length, piece_.rows, lanes}, room_);
            Rearrange(part, room_.turned, back, 8 * BYTES, room_.table);
        }
    }
};
