// Hands a stage this core's rows, a group at each NextRows, and for each group as many passes as it asks for.
// A row is all the elements that make one total. If this core's part of it fits, it is loaded once.
//
// The stage numbers two kinds of buffer: tiles, for terms and for totals that are spread back over their rows,
// and values, which have an element for each row.
class Reduction {
public:
    __aicore__ inline Reduction(const Walk& walk, uint32_t tiles, uint32_t values, uint32_t elementBytes, bool isNative)
        : walk_(walk),
          job_(walk.job),
          inputs_(walk),
          outputs_(walk),
          keptAxis_(job_.foldsColumns ? job_.rank - 1 : job_.rank - 2),
          foldedAxis_(job_.foldsColumns ? job_.rank - 2 : job_.rank - 1),
          groupRows_(job_.foldsTiles     ? job_.capacity
                     : job_.foldsColumns ? job_.width
                                         : job_.height),
          tileBytes_((job_.capacity + GRANULE) * elementBytes),
          valueBytes_(RoundUp(groupRows_, GRANULE) * elementBytes),
          tiles_(walk.Allocate(tiles * tileBytes_)),
          values_(walk.Allocate(values * valueBytes_ + BANK_SKEW))
    {
        room_.work = {walk.Allocate(job_.workBytes), job_.capacity};
        room_.spare = walk.Allocate(job_.foldsInLittleRoom ? (job_.capacity / 4 + GRANULE) * elementBytes : tileBytes_);
        room_.turned = walk.Allocate(isNative ? BLOCK_BYTES : tileBytes_);
        room_.table = inputs_.Table();
        room_.vector = walk.Allocate(valueBytes_);
        Share();
    }

    __aicore__ inline bool NextRows()
    {
        Drop();
        if (nextUnit_ == endUnit_) {
            return false;
        }
        int64_t number = walk_.Seek(tile_, keptAxis_, nextUnit_++);
        number = job_.foldsTiles ? walk_.Seek(tile_, foldedAxis_, number) : number;
        for (int32_t axis = job_.keptAxes - 1; axis >= 0; --axis) {
            number = walk_.Seek(tile_, axis, number);
        }
        return true;
    }

    // The next piece of a pass. `loads` has a bit for each input that the pass reads.
    __aicore__ inline bool Next(uint64_t loads)
    {
        PipeBarrier<PIPE_V>();
        if (count_ != 0 && skipped_ + job_.capacity < tile_.columns) {
            return Cut(skipped_ + job_.capacity);
        }
        const bool stays = endStep_ - firstStep_ <= job_.heldSteps;
        if (!stays) {
            Drop();
        }
        if (nextStep_ == endStep_) {
            nextStep_ = firstStep_;
            count_ = 0;
            return false;
        }
        const int64_t step = nextStep_++;
        SeekStep(step);
        inputs_.FetchStaged(tile_, endStep_ - firstStep_ == 1 ? UINT64_MAX : loads);
        Load(stays ? step - firstStep_ : 0, stays ? UINT64_MAX : loads);
        return Cut(0);
    }

    template <typename Op>
    __aicore__ inline void Start(uint32_t value)
    {
        FillIdentity<Op>(ValueAt(value), RowCount());
        keepsTerms_ = job_.foldsInLittleRoom;
    }

    // Folds a tile of terms into a value. Terms that were broadcast to the job's shape count once.
    template <typename Op>
    __aicore__ inline void Fold(uint32_t value, uint32_t terms)
    {
        PipeBarrier<PIPE_V>();
        const Access& covered = walk_.AccessAt(job_.loads + job_.stores + job_.rowStores + value);
        const Window window = walk_.Locate(covered, piece_);
        if (covered.route == Route::NONE || window.isRepeat) {
            return;
        }
        const Matrix matrix{TileAt(terms), window.rows, window.columns, job_.pitch};
        if (job_.foldsTiles) {
            Combine<Op>(ValueAt(value), ValueAt(value), matrix.data, count_, room_.work);
        } else if (job_.foldsColumns) {
            FoldColumns<Op>(ValueAt(value), matrix, room_);
        } else {
            keepsTerms_ = FoldRows<Op>(ValueAt(value), matrix, room_) && keepsTerms_;
        }
    }

    // Whether the tiles still hold the last pass's terms, for all of these rows.
    __aicore__ inline bool KeepsTerms() const
    {
        const bool isOnePiece = endStep_ - firstStep_ == 1 && job_.parts == 1 && tile_.columns <= job_.capacity;
        return isOnePiece && keepsTerms_;
    }

    // Joins the totals of the cores that share a row. Only the first gets the result, unless `toAll`.
    template <typename Op>
    __aicore__ inline void Merge(uint32_t value, bool toAll)
    {
#if HAS_SYNC_ALL
        if (job_.parts == 1) {
            return;
        }
        const uint32_t pitch = RoundUp(groupRows_, BLOCK_BYTES / sizeof(uint32_t));
        const uint32_t bytes = pitch * sizeof(typename Op::Type);
        const int64_t start = job_.partials + (value * job_.units + nextUnit_ - 1) * job_.parts * valueBytes_;
        GlobalBytes workspace;
        workspace.SetGlobalBuffer(walk_.tensors[WORKSPACE]);
        if (!isIdle_) {
            Await<HardEvent::V_MTE3>();
            DataCopy(workspace[start + part_ * bytes], ValueAt(value), bytes);
        }
        PipeBarrier<PIPE_ALL>();
        SyncAll();
        if (!isIdle_ && (toAll || part_ == 0)) {
            DataCopy(TileAt(0), workspace[start], job_.parts * bytes);
            Await<HardEvent::MTE2_V>();
            Start<Op>(value);
            FoldColumns<Op>(ValueAt(value), {TileAt(0), job_.parts, pitch, pitch}, room_);
        }
#else
        (void)value;
        (void)toAll;
#endif
    }

    // Fills a tile with each row's value.
    template <typename T>
    __aicore__ inline void Spread(uint32_t tile, uint32_t value)
    {
        PipeBarrier<PIPE_V>();
        const uint32_t pitch = Least(job_.pitch, job_.capacity);
        const Ramp down{0, 0, 1, job_.height, job_.width, pitch};
        const Ramp across{0, 1, 0, job_.height, pitch, pitch};
        Rearrange(TileAt(tile), ValueAt(value), job_.foldsColumns ? down : across, 8 * sizeof(T), room_.table);
    }

    __aicore__ inline void Open() { outputs_.Open(); }

    __aicore__ inline void Store() { outputs_.Store(job_.loads, job_.loads + job_.stores, piece_); }

    __aicore__ inline void StoreRows()
    {
        const uint32_t first = job_.loads + job_.stores;
        SeekStep(0);
        outputs_.Store(first, part_ == 0 && !isIdle_ ? first + job_.rowStores : first, tile_, !job_.foldsTiles);
        PipeBarrier<PIPE_V>();
    }

    template <typename T>
    __aicore__ inline LocalTensor<T> Input(uint32_t load) const
    {
        const Access& access = walk_.AccessAt(load);
        if (access.route == Route::NONE) {
            return LocalTensor<T>();
        }
        const uint32_t start = (access.route == Route::DIRECT ? heldAt_ : 0) + BytesOf(skipped_, access.bits);
        return Typed<T>(inputs_.Of(access)[start], BytesOf(count_, access.bits));
    }

    template <typename T>
    __aicore__ inline LocalTensor<T> Output(uint32_t store) const
    {
        return outputs_.Of<T>(walk_.AccessAt(job_.loads + store), store < job_.stores ? count_ : RowCount());
    }

    template <typename T>
    __aicore__ inline LocalTensor<T> Whole(uint32_t tile) const
    {
        return Typed<T>(TileAt(tile), count_ * sizeof(T));
    }

    template <typename T>
    __aicore__ inline LocalTensor<T> Value(uint32_t value) const
    {
        return Typed<T>(ValueAt(value), RowCount() * sizeof(T));
    }

    __aicore__ inline const Work& Room() const { return room_.work; }

    __aicore__ inline uint32_t Count() const { return count_; }

    __aicore__ inline uint32_t RowCount() const { return RoundUp(groupRows_, GRANULE); }

protected:
    // A core has whole units, or else some of the steps of one. An idle one still has to meet the others in Merge.
    __aicore__ inline void Share()
    {
        int64_t steps = job_.foldsTiles ? 1 : walk_.TilesAlong(foldedAxis_);
        for (int32_t axis = job_.keptAxes; axis < job_.rank - 2; ++axis) {
            steps *= walk_.TilesAlong(axis);
        }
        const int64_t teams = job_.cores / job_.parts;
        const int64_t team = walk_.Core() / job_.parts;
        isIdle_ = team >= teams;
        part_ = walk_.Core() % job_.parts;
        nextUnit_ = isIdle_ ? 0 : job_.units * team / teams;
        endUnit_ = isIdle_ ? (job_.parts > 1 ? 1 : 0) : job_.units * (team + 1) / teams;
        firstStep_ = isIdle_ ? 0 : steps * part_ / job_.parts;
        endStep_ = isIdle_ ? 0 : steps * (part_ + 1) / job_.parts;
        nextStep_ = firstStep_;
    }

    __aicore__ inline void SeekStep(int64_t step)
    {
        int64_t number = job_.foldsTiles ? step : walk_.Seek(tile_, foldedAxis_, step);
        for (int32_t axis = job_.rank - 3; axis >= job_.keptAxes; --axis) {
            number = walk_.Seek(tile_, axis, number);
        }
    }

    // Puts this step's tiles in a slot of the input buffer, unless an earlier pass has.
    __aicore__ inline void Load(uint32_t slot, uint64_t loads)
    {
        heldAt_ = slot * (job_.inputBytes / job_.heldSteps);
        if (loadedSlots_ == 0) {
            inputs_.Direct().Open();
        }
        if (loadedSlots_ == slot) {
            inputs_.Direct().Copy(tile_, loads, heldAt_);
            ++loadedSlots_;
        }
    }

    // One long row is loaded whole, but goes through the formulas in pieces.
    __aicore__ inline bool Cut(uint32_t skipped)
    {
        skipped_ = skipped;
        piece_ = tile_;
        piece_.start[job_.rank - 1] += skipped;
        piece_.columns = Least(tile_.columns - skipped, job_.capacity);
        count_ = walk_.Count(piece_);
        return true;
    }

    __aicore__ inline void Drop()
    {
        if (loadedSlots_ != 0) {
            inputs_.Release();
            loadedSlots_ = 0;
        }
    }

    __aicore__ inline Bytes TileAt(uint32_t tile) const { return tiles_[tile * tileBytes_]; }

    __aicore__ inline Bytes ValueAt(uint32_t value) const { return values_[value * valueBytes_]; }

    const Walk& walk_;
    const Job& job_;
    StagedInputs inputs_;
    Outputs outputs_;
    const int32_t keptAxis_;
    const int32_t foldedAxis_;
    const uint32_t groupRows_;
    const uint32_t tileBytes_;
    const uint32_t valueBytes_;
    const Bytes tiles_;
    const Bytes values_;
    FoldRoom room_;
    Tile tile_;
    Tile piece_;
    int64_t nextUnit_;
    int64_t endUnit_;
    int64_t firstStep_;
    int64_t nextStep_;
    int64_t endStep_;
    uint32_t part_;
    uint32_t heldAt_ = 0;  // where this step's tiles start in the input buffer
    uint32_t loadedSlots_ = 0;
    uint32_t skipped_ = 0;
    uint32_t count_ = 0;
    bool isIdle_;
    bool keepsTerms_ = false;
};
