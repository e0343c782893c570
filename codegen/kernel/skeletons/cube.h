#if HAS_CUBE
constexpr uint32_t FRACTAL_ROWS = 16;  // each of one block

template <typename T>
constexpr uint32_t C0 = BLOCK_BYTES / sizeof(T);

template <typename T>
using SumOf = Std::conditional_t<IsSameType<T, int8_t>::value || IsSameType<T, int32_t>::value, int32_t, float>;

// The cube transposes squares, which for 8-bit elements are two fractals.
template <typename T>
constexpr uint32_t SQUARE = sizeof(T) == 1 ? 2 * FRACTAL_ROWS : FRACTAL_ROWS;

template <typename T>
__aicore__ inline GlobalTensor<T> GlobalAt(GM_ADDR address, int64_t offset)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address) + offset);
    return tensor;
}

// Some rows of the left factor, or columns of the right one, which are called its rows too. One stride is 1.
struct Panel {
    GM_ADDR address;
    int64_t offset;  // of the factor's row 0
    int64_t rowStride;
    int64_t depthStride;
    int64_t firstRow;
    uint32_t rows;
    Factor factor;

    __aicore__ inline bool IsTransposed() const { return depthStride != 1; }

    // The rows that it takes in L0A or L0B.
    template <typename T>
    __aicore__ inline uint32_t PaddedRows() const
    {
        return RoundUp(rows, IsTransposed() ? SQUARE<T> : FRACTAL_ROWS);
    }
};

// The panel of `rows` rows that starts at a tile.
__aicore__ inline Panel PanelOf(const Walk& walk, uint32_t index, const Tile& tile, int32_t rowAxis, int32_t depthAxis,
                                uint32_t rows, const Factor& factor = {})
{
    const Access& access = walk.AccessAt(index);
    const int64_t* strides = walk.tiling.numbers + access.strides;
    const int64_t offset = walk.Locate(access, tile).offset - tile.start[rowAxis] * strides[rowAxis];
    return {walk.Address(access), offset, strides[rowAxis], strides[depthAxis], tile.start[rowAxis], rows, factor};
}

__aicore__ inline bool IsCopyStride(int64_t stride) { return 0 < stride && stride <= UINT16_MAX; }

// Copies a matrix to L1 as Nz, with `pitch` rows to each group of columns. The window's offset is its first column.
template <typename T>
__aicore__ inline void CopyToL1(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Window& window,
                                int64_t firstRow, uint32_t pitch, const Factor& factor)
{
    if (factor.groupStride != 0) {
        const DataCopyParams groups(RoundUp(window.columns, C0<T>) / C0<T>, window.rows,
                                    factor.groupStride / C0<T> - window.rows, pitch - window.rows);
        DataCopy(dst, src[window.offset / C0<T> * factor.groupStride + firstRow * C0<T>], groups);
        return;
    }
    const int64_t run = factor.run == 0 ? INT64_MAX : factor.run;
    for (uint32_t done = 0; done < window.rows;) {
        const int64_t row = firstRow + done;
        const uint32_t rows = IsCopyStride(window.rowStride) ? Least(window.rows - done, run - row % run) : 1;
        const uint32_t runs = rows == run && IsCopyStride(factor.runStride) ? (window.rows - done) / rows : 1;
        const Nd2NzParams params(runs, rows, window.columns, runs == 1 ? 0 : factor.runStride,
                                 rows == 1 ? window.columns : window.rowStride, pitch, 1, runs == 1 ? 0 : rows * C0<T>);
        const int64_t start = window.offset + row / run * factor.runStride + row % run * window.rowStride;
        DataCopy(dst[done * C0<T>], src[start], params);
        done += runs * rows;
    }
}

// Brings one factor from global memory to L1, and from there to L0A or L0B. Each has two buffers.
template <TPosition L1, TPosition L0>
class Feed {
public:
    __aicore__ inline Feed(TPipe& pipe, const CubeJob& job, uint32_t rows)
    {
        pipe.InitBuffer(l1Queue_, 2, rows * job.l1Bytes);
        pipe.InitBuffer(l0Queue_, 2, rows * job.l0Bytes);
    }

    // Gives L1 the panel's depths from `first` on.
    template <typename T>
    __aicore__ inline void Fetch(const Panel& panel, int64_t first, uint32_t depth)
    {
        const GlobalTensor<T> src = GlobalAt<T>(panel.address, panel.offset);
        l1_ = l1Queue_.template AllocTensor<uint8_t>();
        const LocalTensor<T> dst = l1_.template ReinterpretCast<T>();
        if (panel.IsTransposed()) {
            pitch_ = RoundUp(depth, SQUARE<T>);
            CopyToL1(dst, src, {panel.firstRow, panel.depthStride, 1, depth, panel.rows, false}, first, pitch_,
                     panel.factor);
        } else {
            pitch_ = RoundUp(panel.rows, FRACTAL_ROWS);
            CopyToL1(dst, src, {first, panel.rowStride, 1, panel.rows, depth, false}, panel.firstRow, pitch_,
                     panel.factor);
        }
        l1Queue_.EnQue(l1_);
        l1_ = l1Queue_.template DeQue<uint8_t>();
    }

    // Gives L0 a part of what L1 holds.
    template <typename T>
    __aicore__ inline LocalTensor<T> Cut(const Panel& panel, uint32_t first, uint32_t depth)
    {
        const LocalTensor<T> dst = l0Queue_.template AllocTensor<T>();
        Load(dst, l1_.template ReinterpretCast<T>(), panel, first, depth);
        l0Queue_.EnQue(dst);
        return l0Queue_.template DeQue<T>();
    }

    template <typename T>
    __aicore__ inline void Release(LocalTensor<T>& part)
    {
        l0Queue_.FreeTensor(part);
    }

    __aicore__ inline void Drop() { l1Queue_.FreeTensor(l1_); }

private:
#if HAS_NZ_LEFT
    template <typename T>
    __aicore__ inline void Load(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Panel& panel,
                                uint32_t first, uint32_t depth) const
    {
        const uint32_t rows = panel.PaddedRows<T>();
        LoadData2DParamsV2 params;
        params.srcStride = pitch_ / FRACTAL_ROWS;
        params.dstStride = rows / FRACTAL_ROWS;
        params.ifTranspose = panel.IsTransposed();
        if (panel.IsTransposed()) {
            params.mStartPosition = first / FRACTAL_ROWS;
            params.mStep = RoundUp(depth, SQUARE<T>) / FRACTAL_ROWS;
            params.kStep = rows / C0<T>;
        } else {
            params.kStartPosition = first / C0<T>;
            params.mStep = rows / FRACTAL_ROWS;
            params.kStep = RoundUp(depth, C0<T>) / C0<T>;
        }
        LoadData(dst, src, params);
    }
#else
    // Fractals lie in bands of 16 rows and in groups of depths. L0A has each band together, and L0B each group.
    template <typename T>
    __aicore__ inline void Load(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Panel& panel,
                                uint32_t first, uint32_t depth) const
    {
        constexpr uint32_t FRACTAL = FRACTAL_ROWS * C0<T>;
        const uint32_t bands = panel.PaddedRows<T>() / FRACTAL_ROWS;
        const uint32_t groups = RoundUp(depth, C0<T>) / C0<T>;
        const uint32_t bandStep = L0 == TPosition::A2 ? groups : 1;
        const uint32_t groupStep = L0 == TPosition::A2 ? 1 : bands;
        for (uint32_t group = 0; group < groups; ++group) {
            const LocalTensor<T> to = dst[group * groupStep * FRACTAL];
            const uint32_t at = first / C0<T> + group;
            if (!panel.IsTransposed()) {
                LoadData(to, src, LoadData2DParams(at * bands, bands, 1, 0, bandStep - 1, false, 0));
            } else if constexpr (sizeof(T) == 1) {
                const LoadData2dTransposeParams squares(at, bands / 2, pitch_ / SQUARE<T>, 2 * bandStep - 1,
                                                        bandStep - 1);
                LoadDataWithTranspose(to, src, squares);
            } else if constexpr (sizeof(T) == 2) {
                LoadData(to, src, LoadData2DParams(at, bands, pitch_ / FRACTAL_ROWS, 0, bandStep - 1, true, 0));
            } else {
                return LoadAsImage(dst, src, panel.rows, first, depth);
            }
        }
    }

    // Floats in Nz are transposed only by the form for convolutions, here with a window of one pixel.
    __aicore__ inline void LoadAsImage(const LocalTensor<float>& dst, const LocalTensor<float>& src, uint32_t rows,
                                       uint32_t first, uint32_t depth) const
    {
        LoadData3DParamsV2<float> params;
        params.l1H = 1;
        params.l1W = pitch_;
        params.channelSize = RoundUp(rows, C0<float>);
        params.kExtension = params.channelSize;
        params.mStartPt = first;
        params.mExtension = RoundUp(depth, FRACTAL_ROWS);
        params.enTranspose = true;
        LoadData(dst, src, params);
    }
#endif

    TQue<L1, 1> l1Queue_;
    TQue<L0, 1> l0Queue_;
    Bytes l1_;
    uint32_t pitch_ = 0;
};

// Sums one block at a time in L0C: Start, then Add for each part of the depth, then Store.
class Cube {
public:
    __aicore__ inline Cube(TPipe& pipe, const CubeJob& job)
        : job_(job), left_(pipe, job, job.blockRows), right_(pipe, job, job.blockColumns)
    {
        const uint32_t bytes = job.blockRows * job.blockColumns * sizeof(float);
        if (job.usesUnitFlag) {
            TBuf<TPosition::CO1> buffer;
            pipe.InitBuffer(buffer, bytes);
            sums_ = buffer.Get<float>();
        } else {
            pipe.InitBuffer(sumQueue_, 2, bytes);
        }
        if (job.bias != Element::NONE) {
            const uint32_t biasBytes = RoundUp(job.blockColumns * sizeof(float), 4 * BLOCK_BYTES);
            pipe.InitBuffer(biasQueue_, 1, biasBytes);
            pipe.InitBuffer(tableQueue_, 1, biasBytes);
        }
    }

    __aicore__ inline void Start()
    {
        isStarted_ = false;
        if (!job_.usesUnitFlag) {
            sums_ = sumQueue_.AllocTensor<float>();
        }
    }

    // The block's sums will start from these, one for each column.
    template <typename T>
    __aicore__ inline void LoadBias(const GlobalTensor<T>& src, uint32_t columns)
    {
        LocalTensor<T> l1 = biasQueue_.AllocTensor<T>();
        DataCopy(l1, src, Nd2NzParams(1, 1, columns, 0, columns, 1, 1, 0));
        biasQueue_.EnQue(l1);
        l1 = biasQueue_.DeQue<T>();
        bias_ = tableQueue_.AllocTensor<float>();
        const uint32_t pairs = RoundUp(columns * sizeof(T), 2 * BLOCK_BYTES) / (2 * BLOCK_BYTES);
#if HAS_NZ_LEFT
        DataCopy(bias_, l1, DataCopyParams(1, 2 * pairs, 0, 0));
#else
        DataCopy(bias_, l1, DataCopyParams(1, pairs, 0, 0));
#endif
        biasQueue_.FreeTensor(l1);
        tableQueue_.EnQue(bias_);
        bias_ = tableQueue_.DeQue<float>();
    }

    template <typename Left, typename Right>
    __aicore__ inline void Add(const Panel& left, const Panel& right, int64_t depth, bool isLast = true)
    {
        const uint32_t l1Depth = job_.l1Bytes / sizeof(Left);
        const uint32_t l0Depth = job_.l0Bytes / sizeof(Left);
        MmadParams params;
        // A single row would be read as a vector, and not as a fractal.
        params.m = left.rows == 1 || sizeof(Left) == 1 ? left.PaddedRows<Left>() : left.rows;
        params.n = sizeof(Right) == 1 ? right.PaddedRows<Right>() : right.rows;
        params.kDirectionAlign = !HAS_NZ_LEFT && sizeof(Left) == sizeof(float) && left.IsTransposed();
        paddedRows_ = left.PaddedRows<Left>();
        for (int64_t fetched = 0; fetched < depth; fetched += l1Depth) {
            const uint32_t held = Least(l1Depth, depth - fetched);
            left_.Fetch<Left>(left, fetched, held);
            right_.Fetch<Right>(right, fetched, held);
            for (uint32_t done = 0; done < held; done += l0Depth) {
                params.k = Least(l0Depth, held - done);
                const bool ends = isLast && fetched + done + params.k == depth;
                params.unitFlag = !job_.usesUnitFlag ? 0 : ends ? PASSES_ON : HOLDS;
                LocalTensor<Left> a = left_.Cut<Left>(left, done, params.k);
                LocalTensor<Right> b = right_.Cut<Right>(right, done, params.k);
                Accumulate(a, b, params);
                left_.Release(a);
                right_.Release(b);
            }
            left_.Drop();
            right_.Drop();
        }
    }

    template <typename T>
    __aicore__ inline void Store(const GlobalTensor<T>& dst, uint32_t rows, uint32_t columns, int64_t rowStride)
    {
#if HAS_NZ_LEFT
        FixpipeParamsArch3510<CO2Layout::ROW_MAJOR> params;
#else
        FixpipeParamsV220 params;
#endif
        params.mSize = rows;
        params.nSize = columns;
        params.srcStride = paddedRows_;
        params.dstStride = rows == 1 ? columns : rowStride;
        params.quantPre = IsSameType<T, SumOf<T>>::value ? QuantMode_t::NoQuant
                          : IsSameType<T, half>::value   ? QuantMode_t::F322F16
                                                         : QuantMode_t::F322BF16;
        if (job_.usesUnitFlag) {
            params.unitFlag = PASSES_ON;
            Fixpipe(dst, sums_.ReinterpretCast<SumOf<T>>(), params);
        } else {
            sumQueue_.EnQue(sums_);
            sums_ = sumQueue_.DeQue<float>();
            Fixpipe(dst, sums_.ReinterpretCast<SumOf<T>>(), params);
            sumQueue_.FreeTensor(sums_);
        }
    }

private:
    // What a call does to the unit flag of each fractal of L0C.
    static constexpr uint8_t HOLDS = 2;
    static constexpr uint8_t PASSES_ON = 3;

    template <typename Left, typename Right>
    __aicore__ inline void Accumulate(const LocalTensor<Left>& a, const LocalTensor<Right>& b, MmadParams params)
    {
        const bool takesBias = !isStarted_ && job_.bias != Element::NONE;
        params.cmatrixInitVal = !isStarted_ && !takesBias;
        isStarted_ = true;
        const LocalTensor<SumOf<Left>> sums = sums_.ReinterpretCast<SumOf<Left>>();
        if (takesBias) {
            Mmad(sums, a, b, bias_.ReinterpretCast<SumOf<Left>>(), params);
            tableQueue_.FreeTensor(bias_);
        } else {
            Mmad(sums, a, b, params);
        }
        if (params.m / FRACTAL_ROWS * (params.n / FRACTAL_ROWS) < 10) {
            PipeBarrier<PIPE_M>();  // a larger one ends before the next can reach its sums
        }
    }

    const CubeJob& job_;
    Feed<TPosition::A1, TPosition::A2> left_;
    Feed<TPosition::B1, TPosition::B2> right_;
    TQue<TPosition::CO1, 1> sumQueue_;
    TQue<TPosition::C1, 1> biasQueue_;
    TQue<TPosition::C2, 1> tableQueue_;
    LocalTensor<float> sums_;  // or int32
    LocalTensor<float> bias_;
    uint32_t paddedRows_ = 0;
    bool isStarted_ = false;
};
#endif
