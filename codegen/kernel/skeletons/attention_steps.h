#if HAS_CUBE
constexpr uint16_t SCORES_READY = 2;
constexpr uint16_t WEIGHTS_READY = 3;
constexpr uint16_t MIXED_READY = 4;

// A block of queries with a block of keys, which are its tile's rows and columns.
struct Step {
    Tile tile;
    uint32_t valueColumns;
    int64_t number;
    bool isFirst;  // of these queries
    bool isLast;
    // Its slot of the workspace, in floats.
    int64_t scores;
    int64_t weights;
    int64_t mixed;  // the weights times the values
};

// The steps of one cube core and its vector cores. The job's axes end with the depth of a key, that of a value, the
// queries and the keys. Its accesses end with the queries, the keys, the values and the horizon.
class Steps {
public:
    __aicore__ inline explicit Steps(const Walk& walk)
        : walk_(walk), job_(walk.job), cube_(CubeOf(job_)), unit_(cube_ < CubesOf(job_) ? cube_ : job_.units)
    {
    }

    __aicore__ inline bool Next(Step& step)
    {
        step.isFirst = key_ == endKey_;
        if (step.isFirst && !NextQueries(step)) {
            return false;
        }
        step.tile.start[job_.rank - 1] = key_;
        step.tile.columns = Least(job_.width, endKey_ - key_);
        key_ += step.tile.columns;
        step.isLast = key_ == endKey_;
        step.number = count_++;
        const int64_t rows = job_.cube.blockRows;
        const int64_t slot = cube_ * SLOTS + step.number % SLOTS;
        step.scores = job_.partials / sizeof(float) + slot * rows * (2 * job_.pitch + job_.cube.valueColumns);
        step.weights = step.scores + rows * job_.pitch;
        step.mixed = step.weights + rows * job_.pitch;
        return true;
    }

    __aicore__ inline int64_t Count() const { return count_; }

private:
    __aicore__ inline bool NextQueries(Step& step)
    {
        if (unit_ >= job_.units) {
            return false;
        }
        int64_t number = unit_;
        unit_ += CubesOf(job_);
        Tile& tile = step.tile;
        tile.start[job_.rank - 1] = 0;
        tile.start[job_.rank - 4] = 0;
        tile.columns = job_.width;
        tile.rows = SeekPart(walk_, tile, job_.rank - 2, job_.cube.blockRows, number);
        step.valueColumns = SeekPart(walk_, tile, job_.rank - 3, job_.cube.valueColumns, number);
        for (int32_t axis = job_.rank - 5; axis >= 0; --axis) {
            number = walk_.Seek(tile, axis, number);
        }
        key_ = 0;
        endKey_ = VisibleKeys(tile);
        return true;
    }

    // A key is masked where the horizon is above 0. Those that are masked for every query are skipped.
    __aicore__ inline int64_t VisibleKeys(const Tile& tile) const
    {
        const Access& horizon = walk_.AccessAt(job_.loads + job_.stores + 3);
        const Window window = walk_.Locate(horizon, tile);
        const int64_t keys = walk_.Size(job_.rank - 1);
        if (horizon.route == Route::NONE || window.columnStride <= 0) {
            return keys;
        }
        const int64_t lowest = window.offset + Least(0, (tile.rows - 1) * window.rowStride);
        return lowest > 0 ? 1 : Least(keys, -lowest / window.columnStride + 1);
    }

    const Walk& walk_;
    const Job& job_;
    const int64_t cube_;
    int64_t unit_;
    int64_t key_ = 0;
    int64_t endKey_ = 0;
    int64_t count_ = 0;
};

// A cube core's part of attention. It scores each step while the vector cores weigh the one before.
template <typename Key, typename Value>
class Scorer {
public:
    __aicore__ inline explicit Scorer(const Walk& walk)
        : walk_(walk), job_(walk.job), factors_(job_.loads + job_.stores), cube_(walk.pipe, job_.cube)
    {
    }

    __aicore__ inline void Run()
    {
        Steps steps(walk_);
        Step step;
        Step before;
        while (steps.Next(step)) {
            Score(step);
            if (step.number != 0) {
                Mix(before);
            }
            before = step;
        }
        if (steps.Count() != 0) {
            Mix(before);
        }
    }

private:
    __aicore__ inline void Score(const Step& step)
    {
        const Tile& tile = step.tile;
        const int32_t depthAxis = job_.rank - 4;
        const Panel queries = PanelOf(walk_, factors_, tile, job_.rank - 2, depthAxis, tile.rows);
        const Panel keys = PanelOf(walk_, factors_ + 1, tile, job_.rank - 1, depthAxis, tile.columns);
        Multiply<Key>(queries, keys, walk_.Size(depthAxis), step.scores, job_.pitch);
        Signal<PIPE_FIX>(SCORES_READY);
    }

    __aicore__ inline void Mix(const Step& step)
    {
        const Tile& tile = step.tile;
        const Panel weights{
            walk_.tensors[WORKSPACE] + step.weights * sizeof(float), 0, job_.pitch, 1, 0, tile.rows, {}};
        const Panel values = PanelOf(walk_, factors_ + 2, tile, job_.rank - 3, job_.rank - 1, step.valueColumns);
        CrossCoreWaitFlag(WEIGHTS_READY);
        Multiply<Value>(weights, values, tile.columns, step.mixed, job_.cube.valueColumns);
        Signal<PIPE_FIX>(MIXED_READY);
    }

    template <typename T>
    __aicore__ inline void Multiply(const Panel& left, const Panel& right, int64_t depth, int64_t slot, uint32_t pitch)
    {
        for (uint32_t done = 0; done < right.rows; done += job_.cube.blockColumns) {
            Panel part = right;
            part.firstRow += done;
            part.rows = Least(job_.cube.blockColumns, right.rows - done);
            cube_.Start();
            cube_.Add<T, T>(left, part, depth);
            cube_.Store(GlobalAt<SumOf<T>>(walk_.tensors[WORKSPACE], slot + done), left.rows, part.rows, pitch);
        }
    }

    const Walk& walk_;
    const Job& job_;
    const uint32_t factors_;
    Cube cube_;
};
#endif
