// Functions that generated formulas call. codegen/cpp/helpers.py reads this file.

#if !HAS_COMPLEX
// This chip has no complex types. Their bits are only moved, and taken apart as words.
using complex32 = uint32_t;
#endif

#if !HAS_COMPLEX
using complex64 = uint64_t;
#endif

// A mask has a bit for each of `count` elements. Every chip has logic on 16 bits.
__aicore__ inline void MaskAnd(const Bytes& dst, const Bytes& a, const Bytes& b, uint32_t count)
{
    And(dst.ReinterpretCast<uint16_t>(), a.ReinterpretCast<uint16_t>(), b.ReinterpretCast<uint16_t>(), count / 16);
}

__aicore__ inline void MaskOr(const Bytes& dst, const Bytes& a, const Bytes& b, uint32_t count)
{
    Or(dst.ReinterpretCast<uint16_t>(), a.ReinterpretCast<uint16_t>(), b.ReinterpretCast<uint16_t>(), count / 16);
}

__aicore__ inline void MaskNot(const Bytes& dst, const Bytes& a, uint32_t count)
{
    Not(dst.ReinterpretCast<uint16_t>(), a.ReinterpretCast<uint16_t>(), count / 16);
}

// Duplicate for 64 bits, which not every chip has: the low word everywhere, then the high word over the odd ones.
template <typename T>
__aicore__ inline void Duplicate64(const LocalTensor<T>& dst, T value, uint32_t count)
{
    constexpr uint32_t PER_REPEAT = 64;
    const LocalTensor<uint32_t> words = dst.template ReinterpretCast<uint32_t>();
    Duplicate(words, static_cast<uint32_t>(value), count * 2);
    PipeBarrier<PIPE_V>();
    for (uint32_t done = 0; done < count * 2;) {
        const uint32_t lanes = Least(count * 2 - done, PER_REPEAT);
        const uint8_t repeats = Least((count * 2 - done) / lanes, UINT8_MAX);
        uint64_t odd[2] = {0xAAAAAAAAAAAAAAAAULL >> (PER_REPEAT - lanes), 0};
        Duplicate(words[done], static_cast<uint32_t>(value >> 32), odd, repeats, 1, 8);
        done += lanes * repeats;
    }
}

// Keeps the low half of each element of twice the width, which Cast would clamp.
template <typename T>
__aicore__ inline void LowHalves(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count)
{
    constexpr uint8_t EVEN_ELEMENTS = 1;
    uint64_t kept = 0;
    GatherMask(dst, src, EVEN_ELEMENTS, true, count * 2, {1, 1, 0, 0}, kept);
}

// Keeps the high half of each element of twice the width.
template <typename T>
__aicore__ inline void HighHalves(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count)
{
    constexpr uint8_t ODD_ELEMENTS = 2;
    uint64_t kept = 0;
    GatherMask(dst, src, ODD_ELEMENTS, true, count * 2, {1, 1, 0, 0}, kept);
}

// Makes elements of twice the width from their halves. `work` has four words for each element.
template <typename Wide, typename T>
__aicore__ inline void JoinHalves(const LocalTensor<Wide>& dst, const LocalTensor<T>& low, const LocalTensor<T>& high,
                                  const LocalTensor<int32_t>& work, uint32_t count)
{
    constexpr int32_t SIZE = sizeof(T);
    const uint32_t halves = count * 2;
    const LocalTensor<int32_t> offsets = work;
    const LocalTensor<int32_t> odd = work[halves];
    // Half i comes from byte i / 2 * SIZE of `low`, or if i is odd, of `high`, which is put after it.
    CreateVecIndex(offsets, static_cast<int32_t>(0), halves);
    Duplicate(odd, static_cast<int32_t>(1), halves);
    PipeBarrier<PIPE_V>();
    And(odd.ReinterpretCast<uint16_t>(), odd.ReinterpretCast<uint16_t>(), offsets.ReinterpretCast<uint16_t>(),
        halves * 2);
    PipeBarrier<PIPE_V>();
    Muls(odd, odd, static_cast<int32_t>(count) * SIZE - SIZE / 2, halves);
    Muls(offsets, offsets, SIZE / 2, halves);
    PipeBarrier<PIPE_V>();
    Add(offsets, offsets, odd, halves);
    PipeBarrier<PIPE_V>();
    const LocalTensor<T> both = odd.ReinterpretCast<T>();
    DataCopy(both, low, count);
    DataCopy(both[count], high, count);
    PipeBarrier<PIPE_V>();
    Gather(dst.template ReinterpretCast<T>(), both, offsets.ReinterpretCast<uint32_t>(), 0, halves);
}

#if HAS_RADIAN_REDUCTION
// Sin for arguments of any size.
__aicore__ inline void FullSin(
    const LocalTensor<float>& dst, const LocalTensor<float>& src, const Bytes& work, uint32_t count)
{
    static constexpr SinConfig CONFIG = {SinAlgo::RADIAN_REDUCTION};
    Sin<float, false, CONFIG>(dst, src, work, count);
}
#endif

#if HAS_RADIAN_REDUCTION
// Cos for arguments of any size.
__aicore__ inline void FullCos(
    const LocalTensor<float>& dst, const LocalTensor<float>& src, const Bytes& work, uint32_t count)
{
    static constexpr CosConfig CONFIG = {CosAlgo::RADIAN_REDUCTION};
    Cos<float, false, CONFIG>(dst, src, work, count);
}
#endif
