// The combiners for which a chip has its own calls, in the form that host_helpers.h describes.

using Floats = LocalTensor<float>;

enum class Native { SUM, MAX, MIN };

template <Native KIND, uint64_t IDENTITY_BITS>
struct FloatCombiner {
    using Type = float;
    static constexpr uint64_t IDENTITY = IDENTITY_BITS;
    static constexpr bool IS_NATIVE = true;
    // The arguments are those of Add, with a count or with repeats.
    template <typename... Lanes>
    __aicore__ static inline void Join(const Floats& dst, const Floats& a, const Floats& b, Lanes... lanes)
    {
        if constexpr (KIND == Native::SUM) {
            Add(dst, a, b, lanes...);
        } else if constexpr (KIND == Native::MAX) {
            Max(dst, a, b, lanes...);
        } else {
            Min(dst, a, b, lanes...);
        }
    }
    // The oldest chips give a repeat's extreme only together with its index.
    static constexpr bool FOLDS_REPEATS = KIND == Native::SUM || __CCE_AICORE__ > 200;
    // One total for each repeat, which are `step` blocks apart.
    __aicore__ static inline void Repeats(const Floats& dst, const Floats& src, int32_t lanes, int32_t repeats,
                                          int32_t step)
    {
        if constexpr (KIND == Native::SUM) {
            WholeReduceSum(dst, src, lanes, repeats, 1, 1, step);
        } else if constexpr (KIND == Native::MAX) {
            WholeReduceMax(dst, src, lanes, repeats, 1, 1, step, ReduceOrder::ORDER_ONLY_VALUE);
        } else {
            WholeReduceMin(dst, src, lanes, repeats, 1, 1, step, ReduceOrder::ORDER_ONLY_VALUE);
        }
    }
#if HAS_BLOCK_REDUCE
    // One total for each block of some whole repeats.
    __aicore__ static inline void Blocks(const Floats& dst, const Floats& src, int32_t repeats)
    {
        constexpr int32_t LANES = 64;
        if constexpr (KIND == Native::SUM) {
            BlockReduceSum(dst, src, repeats, LANES, 1, 1, 8);
        } else if constexpr (KIND == Native::MAX) {
            BlockReduceMax(dst, src, repeats, LANES, 1, 1, 8);
        } else {
            BlockReduceMin(dst, src, repeats, LANES, 1, 1, 8);
        }
    }
#endif
#if HAS_REGISTERS
    // The lanes that are not active keep their totals.
    __simd_callee__ static inline void JoinLanes(Reg::RegTensor<float>& totals, Reg::RegTensor<float>& terms,
                                                 Reg::MaskReg& active)
    {
        if constexpr (KIND == Native::SUM) {
            Reg::Add<float, Reg::MaskMergeMode::MERGING>(totals, totals, terms, active);
        } else if constexpr (KIND == Native::MAX) {
            Reg::Max<float, Reg::MaskMergeMode::MERGING>(totals, totals, terms, active);
        } else {
            Reg::Min<float, Reg::MaskMergeMode::MERGING>(totals, totals, terms, active);
        }
    }
    static constexpr Reg::ReduceType OF_LANES = KIND == Native::SUM   ? Reg::ReduceType::SUM
                                                : KIND == Native::MAX ? Reg::ReduceType::MAX
                                                                      : Reg::ReduceType::MIN;
#endif
    __aicore__ static inline void Row(const Floats& dst, const Floats& src, const Floats& work, int32_t count)
    {
        if constexpr (KIND == Native::SUM) {
            ReduceSum(dst, src, work, count);
        } else if constexpr (KIND == Native::MAX) {
            ReduceMax(dst, src, work, count, false);
        } else {
            ReduceMin(dst, src, work, count, false);
        }
    }
};

using FloatSum = FloatCombiner<Native::SUM, 0>;

using FloatMax = FloatCombiner<Native::MAX, 0xFF800000>;  // from -inf

using FloatMin = FloatCombiner<Native::MIN, 0x7F800000>;
