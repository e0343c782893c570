// On ascend950 the parameters of LoadData and Mmad may be packed into the words that the instructions take.
#pragma once
#include "opsmith/cube/loads.h"
#include "opsmith/cube/mmad.h"
#include "opsmith/cube/windows.h"

namespace opsmith::cube {

class PackedParams {
public:
    void SetConfig0(uint64_t word) { words[0] = word; }
    void SetConfig1(uint64_t word) { words[1] = word; }
    uint64_t GetConfig0() const { return words[0]; }
    uint64_t GetConfig1() const { return words[1]; }

protected:
    // Bits are counted through all the words.
    uint64_t field(int first, int bits) const { return words[first / 64] >> first % 64 & ((1ULL << bits) - 1); }
    void setField(int first, int bits, uint64_t value)
    {
        words[first / 64] ^= ((field(first, bits) ^ value) & ((1ULL << bits) - 1)) << first % 64;
    }

private:
    uint64_t words[3] = {};
};

}  // namespace opsmith::cube

// Each field has its accessors' name, its name in the plain struct, its type, its first bit and its width.
// clang-format off
#define OPSMITH_RECTANGLE_BITS(X)                                                                                     \
    X(MStartPosition, mStartPosition, uint32_t, 0, 16) X(KStartPosition, kStartPosition, uint32_t, 16, 16)            \
    X(MStep, mStep, uint16_t, 32, 8) X(KStep, kStep, uint16_t, 40, 8) X(SrcStride, srcStride, int16_t, 64, 16)        \
    X(DstStride, dstStride, uint16_t, 80, 16) X(IfTranspose, ifTranspose, bool, 128, 1)
#define OPSMITH_WINDOW_BITS(X)                                                                                        \
    X(KExtension, kExtension, uint16_t, 0, 16) X(MExtension, mExtension, uint16_t, 16, 16)                            \
    X(KStartPt, kStartPt, uint16_t, 32, 16) X(MStartPt, mStartPt, uint16_t, 48, 16)                                   \
    X(StrideW, strideW, uint8_t, 64, 6) X(StrideH, strideH, uint8_t, 70, 6) X(FilterW, filterW, uint8_t, 76, 8)       \
    X(FilterH, filterH, uint8_t, 84, 8) X(DilationFilterW, dilationFilterW, uint8_t, 92, 8)                           \
    X(DilationFilterH, dilationFilterH, uint8_t, 100, 8) X(FilterSizeW, filterSizeW, bool, 108, 1)                    \
    X(FilterSizeH, filterSizeH, bool, 109, 1) X(Transpose, enTranspose, bool, 110, 1)                                 \
    X(FMatrixCtrl, fMatrixCtrl, bool, 111, 1) X(ChannelSize, channelSize, uint16_t, 112, 16)
#define OPSMITH_MMAD_BITS(X)                                                                                          \
    X(M, m, uint16_t, 0, 12) X(K, k, uint16_t, 12, 12) X(N, n, uint16_t, 24, 12)                                      \
    X(UnitFlag, unitFlag, uint8_t, 55, 2) X(DisableGemv, disableGemv, bool, 61, 1)                                    \
    X(CmatrixSource, cmatrixSource, bool, 62, 1) X(CmatrixInitVal, cmatrixInitVal, bool, 63, 1)
#define OPSMITH_MAP_BITS(X) X(L1H, l1H, uint16_t, 0, 16) X(L1W, l1W, uint16_t, 16, 16)
// clang-format on

#define OPSMITH_BIT_ACCESSORS(Name, name, Type, first, bits)     \
    void Set##Name(Type value) { setField(first, bits, value); } \
    Type Get##Name() const { return field(first, bits); }
#define OPSMITH_BIT_PACK(Name, name, ...) Set##Name(plain.name);
#define OPSMITH_BIT_UNPACK(Name, name, ...) plain.name = Get##Name();
#define OPSMITH_PACKED_MEMBERS(Class, FIELDS) \
    Class() = default;                        \
    template <typename Plain>                 \
    explicit Class(const Plain& plain)        \
    {                                         \
        FIELDS(OPSMITH_BIT_PACK)              \
    }                                         \
    template <typename Plain>                 \
    Plain unpacked() const                    \
    {                                         \
        Plain plain;                          \
        FIELDS(OPSMITH_BIT_UNPACK)            \
        return plain;                         \
    }                                         \
    FIELDS(OPSMITH_BIT_ACCESSORS)

namespace AscendC {

struct Load2DBitModeParam : opsmith::cube::PackedParams {
    OPSMITH_PACKED_MEMBERS(Load2DBitModeParam, OPSMITH_RECTANGLE_BITS)
};
struct Load3DBitModeParam : opsmith::cube::PackedParams {
    OPSMITH_PACKED_MEMBERS(Load3DBitModeParam, OPSMITH_WINDOW_BITS)
};
struct MmadBitModeParams : opsmith::cube::PackedParams {
    OPSMITH_PACKED_MEMBERS(MmadBitModeParams, OPSMITH_MMAD_BITS)
    operator MmadParams() const { return unpacked<MmadParams>(); }
};
struct SetFMatrixBitModeParams : opsmith::cube::PackedParams {
    OPSMITH_PACKED_MEMBERS(SetFMatrixBitModeParams, OPSMITH_MAP_BITS)
    void SetPadList(const uint8_t pads[PAD_SIZE])
    {
        for (int side = 0; side < PAD_SIZE; ++side) setField(32 + 8 * side, 8, pads[side]);
    }
};

template <TPosition, TPosition, typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load2DBitModeParam& params, OPSMITH_SITE)
{
    LoadData(dst, src, params.unpacked<LoadData2DParamsV2>(), site);
}

// The feature map, its padding and the target's stride are those that were last set.
template <TPosition, TPosition, typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load3DBitModeParam& params, OPSMITH_SITE)
{
    static constexpr IsResetLoad3dConfig KEEPS_BOTH = {false, false};
    LoadDataWithStride<T, KEEPS_BOTH>(dst, src, params.unpacked<LoadData3DParamsV2<T>>(), site);
}

inline void SetFmatrix(const SetFMatrixBitModeParams& params, const FmatrixMode& mode)
{
    const uint64_t word = params.GetConfig0();
    const uint8_t pads[] = {uint8_t(word >> 32), uint8_t(word >> 40), uint8_t(word >> 48), uint8_t(word >> 56)};
    SetFmatrix(params.GetL1H(), params.GetL1W(), pads, mode);
}

}  // namespace AscendC
