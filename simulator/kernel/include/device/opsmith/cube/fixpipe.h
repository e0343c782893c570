// Taking results out of L0C: Fixpipe, and the form of DataCopy that reads the same settings from registers.
#pragma once
#include "opsmith/abi/cube.h"
#include "opsmith/basic/copy.h"

// A mode that scales has a twin, whose name starts with V, that takes a word for each column.
// clang-format off
#define OPSMITH_SCALING_MODES(X)                                                                                      \
    X(DEQF16, int32, float16) X(REQ8, int32, int8) X(QS322BF16_PRE, int32, bfloat16) X(QF322B8_PRE, float32, int8)    \
    X(QF322FP8_PRE, float32, float8_e4m3fn) X(QF322HIF8_PRE, float32, hifloat8)                                       \
    X(QF322HIF8_PRE_HYBRID, float32, hifloat8) X(QF322F16_PRE, float32, float16) X(QF322BF16_PRE, float32, bfloat16)  \
    X(QF322F32_PRE, float32, float32)
// clang-format on
#define OPSMITH_MODE_NAMES(name, source, target) name, V##name,
enum QuantMode_t { NoQuant, F322F16, F322BF16, OPSMITH_SCALING_MODES(OPSMITH_MODE_NAMES) };

namespace AscendC {

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

enum class ReluMode { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };
enum class ClipReluMode { NOCLIP_RELU, CLIP_RELU };

struct FixpipeConfig {
    constexpr FixpipeConfig(CO2Layout format, bool isToUB = false, bool = false) : format(format), isToUB(isToUB) {}
    CO2Layout format;
    bool isToUB;
};
inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ}, CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR},
                               CFG_COLUMN_MAJOR = {CO2Layout::COLUMN_MAJOR};

// srcStride counts rows of a fractal, and srcNdStride fractals. dstStride counts elements for ND, and 32 B for NZ.
struct FixpipeParamsV220 {
    FixpipeParamsV220() = default;
    FixpipeParamsV220(uint16_t nSize, uint16_t mSize, uint16_t srcStride, uint32_t dstStride, bool reluEn,
                      QuantMode_t mode = NoQuant, int64_t word = 0, uint16_t ndNum = 1, uint16_t srcNdStride = 0,
                      uint16_t dstNdStride = 0, uint8_t unitFlag = 0, bool isChannelSplit = false)
        : nSize(nSize),
          mSize(mSize),
          srcStride(srcStride),
          dstStride(dstStride),
          quantPre(mode),
          deqScalar(word),
          ndNum(ndNum),
          srcNdStride(srcNdStride),
          dstNdStride(dstNdStride),
          reluEn(reluEn),
          unitFlag(unitFlag),
          isChannelSplit(isChannelSplit)
    {
    }
    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
    bool reluEn = false;
    uint8_t unitFlag = 0;
    bool isChannelSplit = false;
};
using FixpipeParamsM300 = FixpipeParamsV220;

#if OPSMITH_ARCH_3510
struct Nz2NdParams {
    Nz2NdParams(uint16_t matrices = 1, uint16_t srcStride = 0, uint32_t dstStride = 0)
        : ndNum(matrices), srcNdStride(srcStride), dstNdStride(dstStride)
    {
    }
    uint16_t ndNum, srcNdStride;
    uint32_t dstNdStride;
};
#else
struct Nz2NdParams {
    bool nz2ndEn = false;
    uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0, originalNSize = 0;
    Nz2NdParams() = default;
    Nz2NdParams(bool isOn, uint16_t matrices, uint16_t srcStride, uint16_t dstStride, uint16_t columns)
        : nz2ndEn(isOn), ndNum(matrices), srcNdStride(srcStride), dstNdStride(dstStride), originalNSize(columns)
    {
    }
};

struct QuantParams {
    QuantParams(QuantMode_t mode = NoQuant, uint64_t word = 0) : quantPre(mode), deqScalar(word) {}
    QuantMode_t quantPre;
    uint64_t deqScalar;
};

// The older form. A burst is a group of 16 columns, and its length counts 32 B of L0C.
// srcStride is the gap after one in fractals, and for NZ dstStride is that in 32 B.
template <typename T = int32_t>
struct FixpipeParams {
    FixpipeParams(uint16_t bursts = 1, uint16_t length = 1, uint16_t srcStride = 0, uint32_t dstStride = 0)
        : cburstNum(bursts), burstLen(length), dstStride(dstStride), srcStride(srcStride)
    {
    }
    uint16_t cburstNum, burstLen;
    uint32_t dstStride;
    uint16_t srcStride;
    QuantParams quantParams;
    bool reluEn = false;
    Nz2NdParams nz2ndParams;
    uint8_t unitFlag = 0;
};
#endif

struct Nz2DnParams {
    Nz2DnParams(uint16_t matrices = 1, uint16_t srcStride = 0, uint32_t dstStride = 0, uint16_t rowStride = 0)
        : dnNum(matrices), srcNzMatrixStride(srcStride), dstDnMatrixStride(dstStride), srcNzC0Stride(rowStride)
    {
    }
    uint16_t dnNum, srcNzMatrixStride;
    uint32_t dstDnMatrixStride;
    uint16_t srcNzC0Stride;
};

// Here the source's strides all count rows of a fractal, and the target's all count elements.
template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
    FixpipeParamsArch3510() = default;
    FixpipeParamsArch3510(uint16_t nSize, uint16_t mSize, uint16_t srcStride, uint32_t dstStride)
        : nSize(nSize), mSize(mSize), srcStride(srcStride), dstStride(dstStride)
    {
    }
    ReluMode preReluMode = ReluMode::NO_RELU;
    ClipReluMode preClipReluMode = ClipReluMode::NOCLIP_RELU;
    uint64_t reluScalar = 0, vectorRelu = 0;
    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    bool reluEn = false;
    uint8_t unitFlag = 0;
    uint8_t dualDstCtl = 0;  // 1 gives each vector core half of the rows, and 2 half of the columns
    bool subBlockId = false;
    std::conditional_t<format == CO2Layout::NZ, uint8_t,
                       std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>
        params = {};
    bool isChannelSplit = false;
};
template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsC310 : FixpipeParamsArch3510<format> {
    using FixpipeParamsArch3510<format>::FixpipeParamsArch3510;
};

struct DataCopyCO12DstParams {
    DataCopyCO12DstParams() = default;
    DataCopyCO12DstParams(uint16_t nSize, uint16_t mSize, uint32_t dstStride, uint16_t srcStride, QuantMode_t mode,
                          uint8_t relu, bool channelSplit, bool toRows)
        : nSize(nSize),
          mSize(mSize),
          dstStride(dstStride),
          srcStride(srcStride),
          quantPre(mode),
          reluPre(relu),
          channelSplit(channelSplit),
          nz2ndEn(toRows)
    {
    }
    uint8_t sid = 0;
    uint16_t nSize = 0, mSize = 0;
    uint32_t dstStride = 0;
    uint16_t srcStride = 0;
    uint8_t unitFlag = 0;
    QuantMode_t quantPre = NoQuant;
    uint8_t reluPre = 0;
    bool channelSplit = false, nz2ndEn = false;
};

}  // namespace AscendC

namespace opsmith::cube {
using AscendC::CO2Layout;

// With a fault if the mode is for other dtypes.
inline Conversion conversionFor(QuantMode_t mode, DType source, DType target, Site site)
{
    Conversion meant = {source, source};
#define OPSMITH_MODE_CASES(name, from, to)                                           \
    case name: meant = {DType::from, DType::to, false, Conversion::ONE_WORD}; break; \
    case V##name: meant = {DType::from, DType::to, false, Conversion::WORD_FOR_EACH_COLUMN}; break;
    switch (mode) {
        OPSMITH_SCALING_MODES(OPSMITH_MODE_CASES)
        case F322F16: meant = {DType::float32, DType::float16}; break;
        case F322BF16: meant = {DType::float32, DType::bfloat16}; break;
        default: break;
    }
    if (meant.source != source || meant.target != (target == DType::uint8 ? DType::int8 : target))
        basic::refuseArgument(
            "quantPre does not fit the dtypes of src and dst, and is not inferred; from float to half, "
            "for one, it is QuantMode_t::F322F16",
            site);
    return {source, target, false, meant.scaling, mode == QF322HIF8_PRE_HYBRID || mode == VQF322HIF8_PRE_HYBRID};
}

// What both structs of parameters have. `stride` is the target's, in bytes.
template <typename T, typename U, typename Params>
ResultCopy resultCopy(const char* name, CO2Layout format, const Params& params, int64_t stride, const View& words,
                      Site site)
{
    ResultCopy copy = {name, conversionFor(params.quantPre, typeOf<U>, typeOf<T>, site), params.mSize, params.nSize};
    copy.conversion.hasRelu = params.reluEn;
    copy.conversion.word = params.deqScalar;
    copy.conversion.words = words;
    copy.from = byGroups(0, FRACTAL_ROWS, params.srcStride * RESULT_ROW_BYTES, RESULT_ROW_BYTES);
    copy.transposes = format == CO2Layout::COLUMN_MAJOR;
    copy.unitFlag = params.unitFlag;
    copy.to = byRows(0, copy.transposes ? params.mSize : params.nSize, stride);
    if (format != CO2Layout::NZ) return copy;
    // Dtypes narrower than 16 bits have fractals of 32 B rows, and so does float with isChannelSplit.
    const int64_t width = sizeof(T) < 4 || params.isChannelSplit ? blockWidth(typeOf<T>) : FRACTAL_ROWS;
    const int64_t unit = width < FRACTAL_ROWS ? width : FRACTAL_ROWS;
    copy.columns = fractalsIn(copy.columns, unit) * unit;
    copy.to = byGroups(0, width, stride, bytesOf<T>(width));
    copy.packsLastGroup = true;
    return copy;
}

template <typename T, typename U>
ResultCopy resultCopy(const char* name, CO2Layout format, const AscendC::FixpipeParamsV220& params, const View& words,
                      Site site)
{
    if (format == CO2Layout::COLUMN_MAJOR)
        basic::refuseArgument("CFG_COLUMN_MAJOR needs FixpipeParamsArch3510, of ascend950", site);
    const bool isNz = format == CO2Layout::NZ;
    const int64_t stride = isNz ? int64_t(params.dstStride) * BLOCK_BYTES : bytesOf<T>(params.dstStride);
    ResultCopy copy = resultCopy<T, U>(name, format, params, stride, words, site);
    copy.repeats = isNz ? 1 : params.ndNum;
    copy.fromStep = params.srcNdStride * FRACTAL_ROWS * RESULT_ROW_BYTES;
    copy.toStep = bytesOf<T>(params.dstNdStride);
    return copy;
}

template <typename T, typename U, CO2Layout format>
ResultCopy resultCopy(const char* name, CO2Layout, const AscendC::FixpipeParamsArch3510<format>& params,
                      const View& words, Site site)
{
    ResultCopy copy = resultCopy<T, U>(name, format, params, bytesOf<T>(params.dstStride), words, site);
    if (params.preReluMode > AscendC::ReluMode::NORMAL_RELU ||
        params.preClipReluMode == AscendC::ClipReluMode::CLIP_RELU)
        refuseForm("Fixpipe with a leaky or clipped ReLU", site);
    copy.conversion.hasRelu |= params.preReluMode == AscendC::ReluMode::NORMAL_RELU;
    copy.recipient = Recipient(params.dualDstCtl ? 1 + params.dualDstCtl : params.subBlockId);
    if constexpr (format == CO2Layout::ROW_MAJOR) {
        copy.repeats = params.params.ndNum;
        copy.fromStep = params.params.srcNdStride * RESULT_ROW_BYTES;
        copy.toStep = bytesOf<T>(params.params.dstNdStride);
    } else if constexpr (format == CO2Layout::COLUMN_MAJOR) {
        copy.repeats = params.params.dnNum;
        copy.fromStep = params.params.srcNzMatrixStride * RESULT_ROW_BYTES;
        copy.toStep = bytesOf<T>(params.params.dstDnMatrixStride);
        copy.from = byGroups(0, FRACTAL_ROWS, copy.from.groupStride, params.params.srcNzC0Stride * RESULT_ROW_BYTES);
    }
    return copy;
}

#if !OPSMITH_ARCH_3510
template <typename T, typename U>
ResultCopy resultCopy(const char* name, CO2Layout, const AscendC::FixpipeParams<U>& params, const View& words,
                      Site site)
{
    const AscendC::Nz2NdParams& nd = params.nz2ndParams;
    const int64_t rows = params.burstLen * BLOCK_BYTES / RESULT_ROW_BYTES;
    const AscendC::FixpipeParamsV220 same(nd.nz2ndEn ? nd.originalNSize : params.cburstNum * FRACTAL_ROWS, rows,
                                          (fractalsIn(rows) + params.srcStride) * FRACTAL_ROWS,
                                          params.dstStride + (nd.nz2ndEn ? 0 : params.burstLen * sizeof(T) / sizeof(U)),
                                          params.reluEn, params.quantParams.quantPre, params.quantParams.deqScalar,
                                          nd.ndNum, nd.srcNdStride, nd.dstNdStride, params.unitFlag);
    return resultCopy<T, U>(name, nd.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ, same, words, site);
}
#endif

template <typename T, typename U>
void copyResultsByRegisters(const Storage& to, const View& from, const AscendC::DataCopyCO12DstParams& params,
                            Site site)
{
    const Registers& set = registers();
    const AscendC::FixpipeParamsV220 same(params.nSize, params.mSize, params.srcStride, params.dstStride,
                                          params.reluPre, params.quantPre, set.quantWord, set.matrices, 0, 0,
                                          params.unitFlag, params.channelSplit);
    ResultCopy copy =
        resultCopy<T, U>("DataCopy", params.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ, same, set.quantWords, site);
    copy.fromStep = set.fromMatrixStride * (OPSMITH_ARCH_3510 ? 1 : FRACTAL_ROWS) * RESULT_ROW_BYTES;
    copy.toStep = bytesOf<T>(set.toMatrixStride);
    copyResults(to, from, copy, site);
}

}  // namespace opsmith::cube

namespace AscendC {

#define OPSMITH_FIXPIPE(Target, Params)                                                                              \
    template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                                   \
    void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& words,                \
                 const Params& params, OPSMITH_SITE)                                                                 \
    {                                                                                                                \
        opsmith::cube::copyResults(                                                                                  \
            opsmith::endOf(dst), src.view,                                                                           \
            opsmith::cube::resultCopy<T, U>("Fixpipe", config.format, params, words.view, site), site);              \
    }                                                                                                                \
    template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                                   \
    void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const Params& params, OPSMITH_SITE)                \
    {                                                                                                                \
        Fixpipe<T, U, config>(dst, src, LocalTensor<uint64_t>(opsmith::cube::registers().quantWords), params, site); \
    }
OPSMITH_FIXPIPE(GlobalTensor, FixpipeParamsV220)
OPSMITH_FIXPIPE(LocalTensor, FixpipeParamsV220)
#if OPSMITH_ARCH_3510
OPSMITH_FIXPIPE(GlobalTensor, FixpipeParamsArch3510<config.format>)
OPSMITH_FIXPIPE(LocalTensor, FixpipeParamsArch3510<config.format>)
#else
OPSMITH_FIXPIPE(GlobalTensor, FixpipeParams<U>)
OPSMITH_FIXPIPE(LocalTensor, FixpipeParams<U>)
#endif

template <typename T, typename U>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params, OPSMITH_SITE)
{
    opsmith::cube::copyResultsByRegisters<T, U>(dst.address, src.view, params, site);
}
template <typename T, typename U>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params, OPSMITH_SITE)
{
    opsmith::cube::copyResultsByRegisters<T, U>(dst.view, src.view, params, site);
}

template <typename T, bool setRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& words, bool clearsUnitFlags = false)
{
    opsmith::cube::registers().quantWords = words.view;
    if (clearsUnitFlags) opsmith::cube::clearUnitFlags();
}
template <typename T>
void SetFixPipeConfig(const LocalTensor<T>&, const LocalTensor<T>& words, bool clearsUnitFlags = false)
{
    SetFixPipeConfig(words, clearsUnitFlags);
}
inline void SetFixpipePreQuantFlag(uint64_t word) { opsmith::cube::registers().quantWord = word; }
inline void SetFixpipeNz2ndFlag(uint16_t matrices, uint16_t srcStride, uint32_t dstStride)
{
    opsmith::cube::Registers& set = opsmith::cube::registers();
    set.matrices = matrices;
    set.fromMatrixStride = srcStride;
    set.toMatrixStride = dstStride;
}
inline void SetNdParaImpl(uint64_t word) { SetFixpipeNz2ndFlag(word, word >> 16, word >> 32); }

}  // namespace AscendC
