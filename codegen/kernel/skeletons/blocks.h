#if HAS_CUBE
constexpr uint32_t VECTORS_PER_CUBE = 2;
constexpr uint32_t SLOTS = 2;  // in the workspace, so that one kind of core fills one while the other reads one

// The ids of the flags between a cube core and its vector cores.
constexpr uint16_t SUMS_READY = 0;
constexpr uint16_t SLOT_FREE = 1;

template <pipe_t PIPE>
__aicore__ inline void Signal(uint16_t flag)
{
    CrossCoreSetFlag<2, PIPE>(flag);
}

// Which of a job's cube cores this is, or belongs to.
__aicore__ inline int64_t CubeOf(const Job& job)
{
    return (GetBlockIdx() / GetTaskRation() + GetBlockNum() - job.firstCore / VECTORS_PER_CUBE) % GetBlockNum();
}

__aicore__ inline int64_t CubesOf(const Job& job) { return (job.cores + 1) / VECTORS_PER_CUBE; }

// Like Walk::Seek, for a part of `span` elements. Returns how many of them the axis has.
__aicore__ inline uint32_t SeekPart(const Walk& walk, Tile& tile, int32_t axis, uint32_t span, int64_t& number)
{
    const int64_t parts = (walk.Size(axis) + span - 1) / span;
    tile.start[axis] = number % parts * span;
    number /= parts;
    return Least(span, walk.Size(axis) - tile.start[axis]);
}

// The blocks of a product that one cube core sums. Cores take turns, so those at work share their factors in L2.
class Blocks {
public:
    __aicore__ inline explicit Blocks(const Walk& walk) : walk_(walk), job_(walk.job), cube_(CubeOf(job_)) {}

    __aicore__ inline bool Next(Tile& block)
    {
        int64_t number = cube_ + count_ * CubesOf(job_);
        if (cube_ >= CubesOf(job_) || number >= job_.units) {
            return false;
        }
        ++count_;
        block.columns = SeekPart(walk_, block, job_.rank - 1, job_.cube.blockColumns, number);
        block.rows = SeekPart(walk_, block, job_.rank - 2, job_.cube.blockRows, number);
        for (int32_t axis = job_.rank - 3; axis >= 0; --axis) {
            block.start[axis] = 0;
            number = axis < job_.keptAxes ? walk_.Seek(block, axis, number) : number;
        }
        return true;
    }

    __aicore__ inline int64_t Count() const { return count_; }

    // Where in the workspace the present block is handed over, in sums.
    __aicore__ inline int64_t Slot() const
    {
        const int64_t slot = cube_ * SLOTS + count_ % SLOTS;
        return job_.partials / sizeof(float) + slot * job_.cube.blockRows * job_.cube.blockColumns;
    }

private:
    const Walk& walk_;
    const Job& job_;
    const int64_t cube_;
    int64_t count_ = 0;
};

// A vector core's tiles of a map that follows the cube: half of the rows of each block, as soon as it is summed.
class Handover {
public:
    __aicore__ inline explicit Handover(const Walk& walk) : job_(walk.job), blocks_(walk) {}

    __aicore__ inline bool Next(Tile& tile)
    {
        while (row_ == endRow_) {
            if (blocks_.Count() != 0) {
                Signal<PIPE_MTE2>(SLOT_FREE);
            }
            if (!blocks_.Next(tile)) {
                return false;
            }
            CrossCoreWaitFlag(SUMS_READY);
            const int64_t first = tile.start[job_.rank - 2];
            row_ = first + tile.rows * GetSubBlockIdx() / VECTORS_PER_CUBE;
            endRow_ = first + tile.rows * (GetSubBlockIdx() + 1) / VECTORS_PER_CUBE;
            tile.slot = blocks_.Slot() - first * job_.cube.blockColumns - tile.start[job_.rank - 1];
        }
        tile.start[job_.rank - 2] = row_;
        tile.rows = Least(job_.height, endRow_ - row_);
        row_ += tile.rows;
        return true;
    }

private:
    const Job& job_;
    Blocks blocks_;
    int64_t row_ = 0;
    int64_t endRow_ = 0;
};
#endif
