#if HAS_CUBE
// A vector core's part of attention: half of the queries of each step, a tile at each Next. One formula makes a tile's
// scores, Raise turns them into powers, and another formula makes of those the weights that go back to the cube.
template <typename Weight>
class Attention {
public:
    __aicore__ inline explicit Attention(const Walk& walk)
        : walk_(walk),
          job_(walk.job),
          steps_(walk),
          inputs_(walk),
          softmax_(walk),
          work_{walk.Allocate(job_.workBytes), job_.capacity},
          scores_(walk.Allocate(job_.capacity * sizeof(float))),
          sums_(walk.Allocate(job_.cube.blockRows / VECTORS_PER_CUBE * job_.cube.valueColumns * sizeof(float)))
    {
        walk.pipe.InitBuffer(mixedQueue_, job_.buffers, job_.cube.mixedRows * job_.cube.valueColumns * sizeof(float));
        walk.pipe.InitBuffer(outputQueue_, job_.buffers, job_.outputBytes);
    }

    __aicore__ inline bool Next()
    {
        if (count_ != 0) {
            PipeBarrier<PIPE_V>();
            inputs_.Release();
            StoreWeights();
        }
        while (row_ == endRow_) {
            if (!NextStep()) {
                return false;
            }
        }
        tile_ = step_.tile;
        tile_.slot = step_.scores - tile_.start[job_.rank - 2] * job_.pitch - tile_.start[job_.rank - 1];
        tile_.start[job_.rank - 2] += row_;
        tile_.rows = Least(job_.height, endRow_ - row_);
        row_ += tile_.rows;
        count_ = walk_.Count(tile_);
        inputs_.Fetch(tile_, UINT64_MAX);
        output_ = outputQueue_.AllocTensor<uint8_t>();
        return true;
    }

    __aicore__ inline void Raise()
    {
        const uint32_t first = row_ - tile_.rows - Share(step_, 0);
        PipeBarrier<PIPE_V>();
        softmax_.Raise({Scores<float>(0), first, tile_.rows, tile_.columns, job_.pitch}, step_);
    }

    template <typename T>
    __aicore__ inline LocalTensor<T> Input(uint32_t load) const
    {
        return InputTile<T>(inputs_, walk_.AccessAt(load), count_);
    }

    template <typename T>
    __aicore__ inline LocalTensor<T> Scores(uint32_t) const
    {
        return Typed<T>(scores_, count_ * sizeof(T));
    }

    template <typename T>
    __aicore__ inline LocalTensor<T> Weights(uint32_t) const
    {
        return Typed<T>(output_, count_ * sizeof(T));
    }

    __aicore__ inline const Work& Room() const { return work_; }

    __aicore__ inline uint32_t Count() const { return count_; }

private:
    // Where this core's rows of a step start, or with 1 where they end.
    __aicore__ static inline uint32_t Share(const Step& step, uint32_t end)
    {
        return step.tile.rows * (GetSubBlockIdx() + end) / VECTORS_PER_CUBE;
    }

    // A step is mixed only after the next is weighed, so that neither kind of core waits for the other.
    __aicore__ inline bool NextStep()
    {
        if (steps_.Count() != 0) {
            softmax_.Carry(step_, endRow_ - Share(step_, 0));
            Await<HardEvent::V_MTE3>();  // the flag also says that the slots before were read
            Signal<PIPE_MTE3>(WEIGHTS_READY);
            if (step_.number != 0) {
                Mix(before_);
            }
            before_ = step_;
        }
        if (!steps_.Next(step_)) {
            if (steps_.Count() != 0) {
                Mix(before_);
            }
            return false;
        }
        CrossCoreWaitFlag(SCORES_READY);
        row_ = Share(step_, 0);
        endRow_ = Share(step_, 1);
        return true;
    }

    __aicore__ inline void StoreWeights()
    {
        const uint32_t pitch = job_.pitch * sizeof(Weight);
        const uint32_t bytes = tile_.columns * sizeof(Weight);
        Send(Workspace(), step_.weights * sizeof(float) + (row_ - tile_.rows) * pitch,
             {tile_.rows, bytes, pitch, pitch});
    }

    __aicore__ inline void Mix(const Step& step)
    {
        CrossCoreWaitFlag(MIXED_READY);
        const uint32_t pitch = job_.cube.valueColumns;
        const uint32_t pitchBytes = pitch * sizeof(float);
        const uint32_t bytes = step.valueColumns * sizeof(float);
        for (uint32_t row = Share(step, 0); row < Share(step, 1); row += job_.cube.mixedRows) {
            const uint32_t count = Least(job_.cube.mixedRows, Share(step, 1) - row);
            const uint32_t first = row - Share(step, 0);
            const OnlineSoftmax::Rows sums{sums_.ReinterpretCast<float>()[first * pitch], first, count,
                                           step.valueColumns, pitch};
            Bytes mixed = mixedQueue_.AllocTensor<uint8_t>();
            CopyIn(mixed, Workspace(), (step.mixed + row * pitch) * sizeof(float),
                   {count, bytes, pitchBytes, pitchBytes});
            mixedQueue_.EnQue(mixed);
            mixed = mixedQueue_.DeQue<uint8_t>();
            softmax_.Accumulate(sums, mixed.ReinterpretCast<float>(), step);
            mixedQueue_.FreeTensor(mixed);
            if (step.isLast) {
                StoreResults(sums, step.tile, row);
            }
        }
    }

    __aicore__ inline void StoreResults(const OnlineSoftmax::Rows& sums, const Tile& tile, uint32_t row)
    {
        const int32_t count = sums.count * sums.pitch;
        output_ = outputQueue_.AllocTensor<uint8_t>();
        if (job_.cube.narrowed == Element::HALF) {
            Cast(output_.ReinterpretCast<half>(), sums.data, RoundMode::CAST_RINT, count);
        } else if (job_.cube.narrowed == Element::BFLOAT16) {
            Cast(output_.ReinterpretCast<bfloat16_t>(), sums.data, RoundMode::CAST_RINT, count);
        } else {
            Adds(output_.ReinterpretCast<float>(), sums.data, 0.0F, count);
        }
        PipeBarrier<PIPE_V>();
        const Access& access = walk_.AccessAt(job_.loads);
        const Window window = walk_.Locate(access, tile);
        const uint32_t size = access.bits / 8;
        Send(walk_.Memory(access), (window.offset + row * window.rowStride) * size,
             {sums.count, sums.columns * size, window.rowStride * size, sums.pitch * size});
    }

    __aicore__ inline void Send(const GlobalBytes& dst, int64_t start, const Runs& runs)
    {
        outputQueue_.EnQue(output_);
        output_ = outputQueue_.DeQue<uint8_t>();
        CopyOut(dst, start, output_, runs, output_);
        outputQueue_.FreeTensor(output_);
    }

    __aicore__ inline GlobalBytes Workspace() const { return GlobalAt<uint8_t>(walk_.tensors[WORKSPACE], 0); }

    const Walk& walk_;
    const Job& job_;
    Steps steps_;
    StagedInputs inputs_;
    OnlineSoftmax softmax_;
    const Work work_;
    const Bytes scores_;
    const Bytes sums_;  // of the weighted values, for this core's rows
    TQue<TPosition::VECIN, 1> mixedQueue_;
    TQue<TPosition::VECOUT, 1> outputQueue_;
    Bytes output_;
    Step step_;
    Step before_;
    Tile tile_;
    uint32_t row_ = 0;  // of the step
    uint32_t endRow_ = 0;
    uint32_t count_ = 0;
};
#endif
