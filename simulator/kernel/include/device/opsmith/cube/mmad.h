// Mmad in its forms, and the modes that it obeys.
#pragma once
#include "opsmith/abi/cube.h"
#include "opsmith/basic/tensor.h"

// The compiler's names for the values of unitFlag.
enum unit_flag_t { UFMode0, UFMode2 = 2, UFMode3 };

namespace AscendC {

using ::fp8_e8m0_t;

// With these two, as with the float4 dtypes, Mmad uses the scales too.
struct mx_fp8_e4m3_t {
    uint8_t code;
};
struct mx_fp8_e5m2_t {
    uint8_t code;
};

struct MmadParams {
    MmadParams() = default;
    MmadParams(uint16_t m, uint16_t n, uint16_t k, uint8_t unitFlag, bool startsFromBias, bool startsFromZero)
        : m(m), n(n), k(k), unitFlag(unitFlag), cmatrixSource(startsFromBias), cmatrixInitVal(startsFromZero)
    {
    }
    MmadParams(uint16_t m, uint16_t n, uint16_t k, bool accumulates, int32_t, bool, bool, bool)
        : m(m), n(n), k(k), isBias(accumulates)
    {
    }
    uint16_t m = 0, n = 0, k = 0;
    bool isBias = false;
    // These four are only for older chips.
    int32_t fmOffset = 0;
    bool enSsparse = false, enWinogradA = false, enWinogradB = false;
    uint8_t unitFlag = 0;
    bool kDirectionAlign = false, cmatrixSource = false, cmatrixInitVal = true;
#if OPSMITH_ARCH_3510
    bool disableGemv = false;
#endif
};

}  // namespace AscendC

namespace opsmith {
#if OPSMITH_ARCH_3510
template <>
struct Element<AscendC::mx_fp8_e4m3_t> : Element<fp8_e4m3fn_t> {};
template <>
struct Element<AscendC::mx_fp8_e5m2_t> : Element<fp8_e5m2_t> {};
#endif

namespace cube {

template <typename T>
constexpr Multiplication::Form formFor()
{
#if OPSMITH_ARCH_3510
    if (AscendC::SupportType<T, fp4x2_e2m1_t, fp4x2_e1m2_t, AscendC::mx_fp8_e4m3_t, AscendC::mx_fp8_e5m2_t>())
        return Multiplication::SCALED;
#endif
    return Multiplication::PLAIN;
}

// A bias in L0C takes the place of the result as the start of the sums.
template <typename T, typename U, typename S>
void mmad(Multiplication::Form form, const View& result, const View& left, const View& right, const View& bias,
          const AscendC::MmadParams& params, Site site)
{
    const bool hasBiasTable = bias.buffer == NO_BUFFER ? params.cmatrixSource : spaceOf(bias) == Space::BIAS;
    auto start = hasBiasTable ? Multiplication::FROM_BIAS : Multiplication::FROM_RESULT;
    if (params.cmatrixInitVal && !params.isBias) start = Multiplication::FROM_ZERO;
    bool isVector = params.m == 1 && form != Multiplication::SPARSE;
#if OPSMITH_ARCH_3510
    isVector &= !params.disableGemv;
#endif
    multiply(result, left, right, bias,
             {form, typeOf<T>, typeOf<U>, typeOf<S>, params.m, params.n, params.k, start, params.unitFlag, isVector,
              params.kDirectionAlign},
             site);
}

}  // namespace cube
}  // namespace opsmith

namespace AscendC {

#define OPSMITH_MMAD(Name, form)                                                                     \
    template <typename T, typename U, typename S>                                                    \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,     \
              const MmadParams& params, OPSMITH_SITE)                                                \
    {                                                                                                \
        opsmith::cube::mmad<T, U, S>(form, dst.view, fm.view, filter.view, {}, params, site);        \
    }                                                                                                \
    template <typename T, typename U, typename S, typename V>                                        \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,     \
              const LocalTensor<V>& bias, const MmadParams& params, OPSMITH_SITE)                    \
    {                                                                                                \
        opsmith::cube::mmad<T, U, S>(form, dst.view, fm.view, filter.view, bias.view, params, site); \
    }
OPSMITH_MMAD(Mmad, opsmith::cube::formFor<U>())
OPSMITH_MMAD(MmadImpl, opsmith::cube::formFor<U>())
OPSMITH_MMAD(MmadMx, opsmith::cube::Multiplication::SCALED)
OPSMITH_MMAD(MmadWithSparse, opsmith::cube::Multiplication::SPARSE)

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

inline void SetHF32Mode(bool isOn) { opsmith::cube::registers().roundsToHf32 = isOn; }
inline void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
inline void SetHF32TransMode(bool toZero) { opsmith::cube::registers().roundsTiesToZero = toZero; }
inline void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

// The order in which fractals are computed changes no result.
inline void SetMMRowMajor() {}
inline void SetMMColumnMajor() {}
inline void SetMMLayoutTransform(bool) {}

}  // namespace AscendC
