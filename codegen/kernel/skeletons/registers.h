#if HAS_REGISTERS
// In a register loop, every element has a lane as wide as the loop's widest, and lies at the start of it.

template <typename T>
__aicore__ inline __ubuf__ T* Address(const LocalTensor<T>& tile)
{
    return (__ubuf__ T*)tile.GetPhyAddr();
}

// Loads elements into lanes that are SPREAD times as wide.
template <uint32_t SPREAD, typename T>
__simd_callee__ inline void LoadUnpacked(Reg::RegTensor<T>& dst, __ubuf__ T* src)
{
    using Dist = Reg::LoadDist;
    constexpr Dist DOUBLED = sizeof(T) == 1 ? Dist::DIST_UNPACK_B8 : Dist::DIST_UNPACK_B16;
    Reg::LoadAlign<T, SPREAD == 2 ? DOUBLED : Dist::DIST_UNPACK4_B8>(dst, src);
}

template <uint32_t SPREAD, typename T>
__simd_callee__ inline void StorePacked(__ubuf__ T* dst, Reg::RegTensor<T>& src, Reg::MaskReg& active)
{
    using Dist = Reg::StoreDist;
    constexpr Dist HALVED = sizeof(T) == 1 ? Dist::DIST_PACK_B16 : Dist::DIST_PACK_B32;
    Reg::StoreAlign<T, SPREAD == 2 ? HALVED : Dist::DIST_PACK4_B32>(dst, src, active);
}

// Rounds and overflows as a Cast of tensors does.
template <RoundMode MODE, typename To, typename From>
__simd_callee__ inline void Convert(To& dst, From& src, Reg::MaskReg& active)
{
    static constexpr Reg::CastTrait TRAIT = {Reg::RegLayout::ZERO, Reg::SatMode::SAT, Reg::MaskMergeMode::ZEROING,
                                             MODE};
    Reg::Cast<typename To::ActualT, typename From::ActualT, TRAIT>(dst, src, active);
}
#endif
