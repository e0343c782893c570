// Hands a formula this core's tiles, one at each Next, and stores what it makes of them.
class Map {
public:
    __aicore__ inline explicit Map(const Walk& walk)
        : walk_(walk), inputs_(walk), outputs_(walk), work_{walk.Allocate(walk.job.workBytes), walk.job.capacity}
    {
        const Job& job = walk.job;
        next_ = job.units * Least(walk.Core(), job.cores) / job.cores;
        end_ = job.units * Least(walk.Core() + 1, job.cores) / job.cores;
    }

    __aicore__ inline bool Next()
    {
        const Job& job = walk_.job;
        if (count_ != 0) {
            PipeBarrier<PIPE_V>();
            inputs_.Release();
            outputs_.Store(job.loads, job.loads + job.stores, tile_);
        }
        if (!Advance()) {
            return false;
        }
        count_ = walk_.Count(tile_);
        inputs_.Fetch(tile_, UINT64_MAX);
        outputs_.Open();
        return true;
    }

    template <typename T>
    __aicore__ inline LocalTensor<T> Input(uint32_t load) const
    {
        return InputTile<T>(inputs_, walk_.AccessAt(load), count_);
    }

    template <typename T>
    __aicore__ inline LocalTensor<T> Output(uint32_t store) const
    {
        return outputs_.Of<T>(walk_.AccessAt(walk_.job.loads + store), count_);
    }

    __aicore__ inline const Work& Room() const { return work_; }

    __aicore__ inline uint32_t Count() const { return count_; }

private:
    __aicore__ inline bool Advance()
    {
        const Job& job = walk_.job;
#if HAS_CUBE
        if (job.cube.stage != 0) {
            return handover_.Next(tile_);
        }
#endif
        if (next_ == end_) {
            return false;
        }
        // Down the rows first, so that an input that is the same for every row is loaded once.
        int64_t number = walk_.Seek(tile_, job.rank - 1, walk_.Seek(tile_, job.rank - 2, next_++));
        for (int32_t axis = job.rank - 3; axis >= 0; --axis) {
            number = walk_.Seek(tile_, axis, number);
        }
        return true;
    }

    const Walk& walk_;
#if HAS_CUBE
    Handover handover_{walk_};
#endif
    Inputs inputs_;
    Outputs outputs_;
    Work work_;
    Tile tile_;
    int64_t next_;
    int64_t end_;
    uint32_t count_ = 0;
};
