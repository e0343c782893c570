// A Reduction whose last pass sorts each row by float keys, the largest first and equals in their order. Each key has
// a payload, and the two make a record. A row that is longer than a tile is sorted in runs, which are merged in the
// workspace.
class Ranking : public Reduction {
public:
    __aicore__ inline Ranking(const Walk& walk, uint32_t tiles, uint32_t values, uint32_t elementBytes, bool isNative)
        : Reduction(walk, tiles, values, elementBytes, isNative),
          length_(walk.Size(job_.rank - 1)),
          kept_(job_.firstRank + job_.ranks),
          runs_(job_.partials + walk.Core() * 2 * length_ * RECORD),
          merged_(runs_ + length_ * RECORD)
    {
        workspace_.SetGlobalBuffer(walk.tensors[WORKSPACE]);
    }

    // Sorts the keys in tile 0 with the payloads in tile 1.
    __aicore__ inline void SortPiece()
    {
        const LocalTensor<float> keys = TileAt(KEYS).ReinterpretCast<float>();
        const LocalTensor<uint32_t> payloads = TileAt(PAYLOADS).ReinterpretCast<uint32_t>();
        const LocalTensor<float> records = TileAt(RECORDS).ReinterpretCast<float>();
        LocalTensor<float> spare = TileAt(SPARE).ReinterpretCast<float>();
        const uint32_t whole = tile_.columns / GROUP * GROUP;
        const uint32_t rows = job_.pitch == GROUP ? tile_.rows : 1;  // that one call takes
        uint64_t padding[2] = {static_cast<uint32_t>(UINT32_MAX << tile_.columns % GROUP), 0};
        for (uint32_t at = 0; at < tile_.rows * job_.pitch; at += rows * job_.pitch) {
            PipeBarrier<PIPE_V>();
            if (whole != tile_.columns) {
                Duplicate(keys[at + whole].ReinterpretCast<uint32_t>(), LOWEST, padding, rows, 1, GROUP / 8);
                PipeBarrier<PIPE_V>();
            }
            if (job_.pitch == GROUP) {
                Sort32(records, keys, payloads, rows);
            } else {
                Sort<float, true>(records[2 * at], keys[at], payloads[at], spare,
                                  RoundUp(tile_.columns, GROUP) / GROUP);
            }
        }
        if (length_ > job_.width) {
            Await<HardEvent::V_MTE3>();
            Save(runs_ + tile_.start[job_.rank - 1] * RECORD, RECORDS, Least(tile_.columns, kept_));
        }
    }

    // Puts the next of the ranks that the job stores in tiles 0 and 1.
    __aicore__ inline bool NextRanks()
    {
        PipeBarrier<PIPE_V>();
        if (given_ == job_.ranks) {
            given_ = 0;
            count_ = 0;
            return false;
        }
        piece_ = tile_;
        piece_.start[job_.rank - 1] = given_;
        piece_.columns = Least(job_.ranks - given_, job_.width);
        const uint32_t pitch = Least(RoundUp(piece_.columns, GROUP), job_.pitch);
        Ramp ramp{0, 2 * static_cast<int32_t>(job_.pitch), 2, piece_.rows, piece_.columns, pitch};
        if (length_ > job_.width) {
            if (given_ == 0) {
                MergeRuns();
            }
            PipeBarrier<PIPE_ALL>();
            Load(RECORDS, runs_ + (job_.firstRank + given_) * int64_t{RECORD}, piece_.columns);
            Await<HardEvent::MTE2_V>();
        } else {
            ramp.first = 2 * job_.firstRank;
        }
        for (uint32_t tile = KEYS; tile <= PAYLOADS; ++tile, ++ramp.first) {
            Rearrange(TileAt(tile), TileAt(RECORDS), ramp, 32, room_.table);
        }
        outputs_.SetPitch(pitch);
        count_ = RoundUp(piece_.rows * pitch, GRANULE);
        given_ += piece_.columns;
        return true;
    }

private:
    static constexpr uint32_t KEYS = 0;  // these four are tiles, and the last two take two each
    static constexpr uint32_t PAYLOADS = 1;
    static constexpr uint32_t RECORDS = 2;
    static constexpr uint32_t SPARE = 4;
    static constexpr uint32_t GROUP = 32;  // keys in a repeat
    static constexpr uint32_t RECORD = 8;  // bytes
    static constexpr uint32_t LOWEST = 0xFF800000;  // -inf

    __aicore__ inline void Load(uint32_t tile, int64_t from, uint32_t records) const
    {
        CopyIn(TileAt(tile), workspace_, from, {1, records * RECORD, 0, 0});
    }

    __aicore__ inline void Save(int64_t to, uint32_t tile, uint32_t records) const
    {
        CopyOut(workspace_, to, TileAt(tile), {1, records * RECORD, 0, 0}, room_.spare);
        PipeBarrier<PIPE_ALL>();
    }

    // Neighbouring runs are merged until one is left. Each keeps only the ranks that can still be wanted.
    __aicore__ inline void MergeRuns()
    {
        for (int64_t span = job_.width; span < length_; span *= 2) {
            for (int64_t first = 0; first < length_; first += 2 * span) {
                const int64_t second = Least(first + span, length_);
                int64_t from[2] = {runs_ + first * RECORD, runs_ + second * RECORD};
                int64_t left[2] = {Least(second - first, kept_), Least(Least(length_ - second, span), kept_)};
                MergeTwo(merged_ + first * RECORD, from, left);
            }
            const int64_t freed = runs_;
            runs_ = merged_;
            merged_ = freed;
        }
    }

    // MrgSort stops when either tile runs out, and both are then filled again.
    __aicore__ inline void MergeTwo(int64_t to, int64_t* from, int64_t* left)
    {
        const LocalTensor<float> a = TileAt(0).ReinterpretCast<float>();
        const LocalTensor<float> b = TileAt(1).ReinterpretCast<float>();
        for (int64_t wanted = Least(left[0] + left[1], kept_); wanted > 0;) {
            uint16_t lengths[4] = {0, 0, 0, 0};
            uint32_t taken[4] = {0, 0, 0, 0};
            for (uint32_t run = 0; run < 2; ++run) {
                taken[run] = lengths[run] = Least(left[run], job_.capacity / 2);
                if (left[run] != 0) {
                    Load(run, from[run], lengths[run]);
                }
            }
            PipeBarrier<PIPE_ALL>();
            const uint32_t tile = left[1] == 0 ? 0 : left[0] == 0 ? 1 : RECORDS;
            if (tile == RECORDS) {
                MrgSortSrcList<float> lists(a, b, a, b);
                MrgSort<float, true>(TileAt(RECORDS).ReinterpretCast<float>(), lists, lengths, taken, 0b11, 1);
                PipeBarrier<PIPE_ALL>();
            }
            const uint32_t records = Least(taken[0] + taken[1], wanted);
            Save(to, tile, records);
            to += records * RECORD;
            wanted -= records;
            for (uint32_t run = 0; run < 2; ++run) {
                from[run] += taken[run] * RECORD;
                left[run] -= taken[run];
            }
        }
    }

    const int64_t length_;
    const int64_t kept_;
    int64_t runs_;  // these two are this core's halves of the workspace
    int64_t merged_;
    GlobalBytes workspace_;
    uint32_t given_ = 0;
};
