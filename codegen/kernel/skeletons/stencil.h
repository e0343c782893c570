// Hands a stage this core's tiles of results, one at each NextTile. For each, NextTap loads what one tap of the window
// sees, whose terms Fold joins to the totals. Open then loads what the formulas after the window need.
template <typename Op>
class Stencil {
public:
    __aicore__ inline explicit Stencil(const Walk& walk)
        : walk_(walk),
          job_(walk.job),
          inputs_(walk),
          outputs_(walk),
          work_{walk.Allocate(job_.workBytes), job_.capacity}
    {
        next_ = job_.units * Least(walk.Core(), job_.cores) / job_.cores;
        end_ = job_.units * Least(walk.Core() + 1, job_.cores) / job_.cores;
        for (int32_t axis = job_.keptAxes; axis < job_.rank - 2; ++axis) {
            taps_ *= walk.Size(axis);
        }
    }

    __aicore__ inline bool NextTile()
    {
        if (next_ == end_) {
            return false;
        }
        int64_t number = walk_.Seek(tile_, job_.rank - 1, walk_.Seek(tile_, job_.rank - 2, next_++));
        for (int32_t axis = job_.keptAxes - 1; axis >= 0; --axis) {
            number = walk_.Seek(tile_, axis, number);
        }
        count_ = walk_.Count(tile_);
        tap_ = 0;
        FillIdentity<Op>(Own(TOTALS), count_);
        return true;
    }

    // `loads` has a bit for each input that the terms read. After the last tap, the tile is at the first again.
    __aicore__ inline bool NextTap(uint64_t loads)
    {
        int64_t number = tap_;
        for (int32_t axis = job_.rank - 3; axis >= job_.keptAxes; --axis) {
            number = walk_.Seek(tile_, axis, number);
        }
        if (tap_++ == taps_) {
            return false;
        }
        inputs_.Fetch(tile_, loads);
        return true;
    }

    __aicore__ inline void Fold()
    {
        PipeBarrier<PIPE_V>();
        inputs_.Release();
        Combine<Op>(Own(TOTALS), Own(TOTALS), Own(TERMS), count_, work_);
    }

    __aicore__ inline void Open(uint64_t loads)
    {
        inputs_.Fetch(tile_, loads);
        outputs_.Open();
    }

    __aicore__ inline void Store()
    {
        PipeBarrier<PIPE_V>();
        inputs_.Release();
        outputs_.Store(job_.loads, job_.loads + job_.stores, tile_);
    }

    template <typename T>
    __aicore__ inline LocalTensor<T> Input(uint32_t load) const
    {
        return InputTile<T>(inputs_, walk_.AccessAt(load), count_);
    }

    template <typename T>
    __aicore__ inline LocalTensor<T> Output(uint32_t store) const
    {
        return outputs_.Of<T>(walk_.AccessAt(job_.loads + store), count_);
    }

    // Tile 0 is for the terms, and tile 1 has the totals.
    template <typename T>
    __aicore__ inline LocalTensor<T> Whole(uint32_t tile) const
    {
        return Typed<T>(Own(tile), count_ * sizeof(T));
    }

    __aicore__ inline const Work& Room() const { return work_; }

    __aicore__ inline uint32_t Count() const { return count_; }

private:
    static constexpr uint32_t TERMS = 0;
    static constexpr uint32_t TOTALS = 1;

    // They lie at the end of the work buffer, past what the formulas take.
    __aicore__ inline Bytes Own(uint32_t tile) const
    {
        return work_.buffer[job_.workBytes - (tile + 1) * job_.capacity * sizeof(typename Op::Type)];
    }

    const Walk& walk_;
    const Job& job_;
    StagedInputs inputs_;
    Outputs outputs_;
    Work work_;
    Tile tile_;
    int64_t next_;
    int64_t end_;
    int64_t taps_ = 1;
    int64_t tap_ = 0;
    uint32_t count_ = 0;
};
