// The C API's cube: copies between its memories, products, and results.
#pragma once
#include "opsmith/c_api/copies.h"

enum class QuantMode_post { NoConv };

namespace opsmith::c_api {

// A number stands for that offset into the memory.
template <Space space, typename T>
AscendC::LocalTensor<T> in(const T* pointer)
{
    return AscendC::LocalTensor<T>(local(pointer, space));
}

// Bursts and gaps count `unit` bytes, but the source's gap counts blocks.
template <typename Source>
void copyBursts(const View& to, const Source& from, int64_t count, int64_t length, int64_t fromGap, int64_t toGap,
                int64_t unit, Site site)
{
    const int64_t bytes = length * unit;
    copyRows(to, from, {"DataCopy", DType::uint8, count, bytes, bytes + toGap * unit, bytes + fromGap * BLOCK_BYTES},
             site);
}

template <typename T>
void loadBias(uint64_t to, const T* from, bool widens, const AscendC::DataCopyParams& params, Site site)
{
    const View table = local(reinterpret_cast<void*>(to), Space::BIAS);
    if constexpr (AscendC::SupportType<T, half, bfloat16_t>()) {
        if (widens) return AscendC::DataCopy(AscendC::LocalTensor<float>(table), in<Space::L1>(from), params, site);
    }
    copyBursts(table, local(from, Space::L1), params.blockCount, params.blockLen, params.srcStride, params.dstStride,
               copyUnitOf(table), site);
}

// The last flag is kDirectionAlign before ascend950, and disableGemv there.
template <typename C, typename A, typename B>
void multiply(cube::Multiplication::Form form, const C* c, const A* a, const B* b, AscendC::MmadParams params,
              bool flag, Site site)
{
#if OPSMITH_ARCH_3510
    params.disableGemv = flag;
#else
    params.kDirectionAlign = flag;
#endif
    cube::mmad<C, A, B>(form, local(c, Space::L0C), local(a, Space::L0A), local(b, Space::L0B), {}, params, site);
}

}  // namespace opsmith::c_api

#define OPSMITH_C_MMAD(name, form)                                                                                   \
    OPSMITH_C_CALLS(name, (typename C, typename A, typename B),                                                      \
                    (C * c, const A* a, const B* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unitFlag, bool flag, \
                     bool startsFromBias, bool startsFromZero),                                                      \
                    opsmith::c_api::multiply(opsmith::cube::Multiplication::form, c, a, b,                           \
                                             {m, n, k, unitFlag, startsFromBias, startsFromZero}, flag, site))
OPSMITH_C_MMAD(asc_mmad, PLAIN)

inline void asc_enable_hf32() { AscendC::SetHF32Mode(true); }
inline void asc_set_fp32_mode() { AscendC::SetHF32Mode(false); }
inline void asc_set_mmad_direction_m() {}
inline void asc_set_mmad_direction_n() {}
inline void asc_set_l0c_copy_prequant(uint64_t word) { AscendC::SetFixpipePreQuantFlag(word); }

// The words' address counts 128 B.
inline void asc_set_l0c2gm_config(uint64_t, uint64_t words, bool clearsUnitFlags)
{
    const auto* pointer = reinterpret_cast<uint64_t*>(words * 128);
    AscendC::SetFixPipeConfig(opsmith::c_api::in<opsmith::Space::FIXPIPE>(pointer), clearsUnitFlags);
}

#define OPSMITH_C_BURSTS uint16_t count, uint16_t length, uint16_t fromGap, uint16_t toGap
OPSMITH_C_COPY(asc_copy_l12fb, (OPSMITH_C_BURSTS),
               copyBursts(local(dst, Space::FIXPIPE), local(src, Space::L1), count, length, fromGap, toGap,
                          OPSMITH_ARCH_3510 ? 64 : 128, site))
OPSMITH_C_CALLS(asc_copy_l12bt, (typename T), (uint64_t dst, const T* src, uint16_t widens, OPSMITH_C_BURSTS),
                opsmith::c_api::loadBias(dst, src, widens, {count, length, fromGap, toGap}, site))

#define OPSMITH_C_LOAD(name, space, Call, parameters, ...) \
    OPSMITH_C_COPY(name, parameters,                       \
                   AscendC::Call(in<Space::space>(dst), in<Space::L1>(src), AscendC::__VA_ARGS__, site))

#if OPSMITH_ARCH_3510

OPSMITH_C_MMAD(asc_mmad_mx, SCALED)

// Both strides go from the start of one burst to the start of the next.
OPSMITH_C_COPY(asc_copy_gm2l1, (uint32_t count, uint32_t length, uint8_t padding, uint64_t fromStep, uint32_t toStep),
               if (padding) cube::refuseForm("asc_copy_gm2l1 with a pad_func_mode", site);
               copyBursts(local(dst, Space::L1), global(src), count, length, int64_t(fromStep) - length,
                          int64_t(toStep) - length, BLOCK_BYTES, site))

// Sixteen bits each: the count of matrices, then the target's strides in blocks, of a row, a group and a matrix.
inline void asc_set_gm2l1_nz_para(uint64_t config) { opsmith::cube::registers().groupsConfig = config; }

#define OPSMITH_C_TO_GROUPS(name, Params)                                                                              \
    OPSMITH_C_COPY(name,                                                                                               \
                   (uint64_t rowBytes, uint8_t, uint16_t rows, uint32_t columns, uint64_t matrixBytes, bool isSmall),  \
                   if (isSmall) cube::refuseForm(#name " with smallc0_en", site);                                      \
                   const uint64_t config = cube::registers().groupsConfig;                                             \
                   const AscendC::Params params(config, rows, columns, matrixBytes / sizeof(T), rowBytes / sizeof(T),  \
                                                config >> 32, config >> 16, (config >> 48) * BLOCK_BYTES / sizeof(T)); \
                   AscendC::DataCopy(in<Space::L1>(dst), globalAt(src), params, site))
OPSMITH_C_TO_GROUPS(asc_copy_gm2l1_nd2nz, Nd2NzParams)
OPSMITH_C_TO_GROUPS(asc_copy_gm2l1_dn2nz, Dn2NzParams)

#define OPSMITH_C_RECTANGLE(name, space, transposes)                                                             \
    OPSMITH_C_LOAD(                                                                                              \
        name, space, LoadData,                                                                                   \
        (uint16_t mStart, uint16_t kStart, uint8_t mStep, uint8_t kStep, int16_t fromStride, uint16_t toStride), \
        LoadData2DParamsV2(mStart, kStart, mStep, kStep, fromStride, toStride, transposes, 0))
OPSMITH_C_RECTANGLE(asc_copy_l12l0a, L0A, false)
OPSMITH_C_RECTANGLE(asc_copy_l12l0b, L0B, false)
OPSMITH_C_RECTANGLE(asc_copy_l12l0a_transpose, L0A, true)
OPSMITH_C_RECTANGLE(asc_copy_l12l0b_transpose, L0B, true)
OPSMITH_C_LOAD(asc_copy_l12l0b_trans, L0B, LoadDataWithTranspose,
               (uint16_t first, uint8_t repeats, uint16_t stride, uint16_t gap, uint16_t toGap, uint16_t fromGap),
               LoadData2dTransposeParamsV2(first, repeats, stride, gap, toGap, fromGap))

inline void asc_set_l0c2gm_nz2nd(uint64_t matrices, uint64_t fromStride, uint64_t toStride)
{
    AscendC::SetFixpipeNz2ndFlag(matrices, fromStride, toStride);
}

// `toStride` counts elements in either layout.
OPSMITH_C_COPY(asc_copy_l0c2gm,
               (uint16_t n, uint16_t m, uint32_t toStride, uint16_t fromStride, uint8_t, uint8_t clips,
                uint8_t unitFlag, uint64_t mode, uint8_t relu, bool splits, bool toRows, uint64_t laterMode,
                uint8_t laterRelu, bool laterClips, uint8_t operation, bool, bool, bool broadcasts, bool toColumns),
               if (clips || laterMode || laterRelu || laterClips || operation || broadcasts || toColumns)
                   cube::refuseForm("asc_copy_l0c2gm with a clip, a second stage, a broadcast or DN", site);
               AscendC::DataCopyCO12DstParams params(n, m, toRows ? toStride : bytesOf<T>(toStride) / BLOCK_BYTES,
                                                     fromStride, QuantMode_t(mode), relu, splits, toRows);
               params.unitFlag = unitFlag; AscendC::DataCopy(globalAt(dst), in<Space::L0C>(src), params, site))

#else

OPSMITH_C_COPY(asc_copy_gm2l1, (OPSMITH_C_BURSTS),
               copyBursts(local(dst, Space::L1), global(src), count, length, fromGap, toGap, BLOCK_BYTES, site))
OPSMITH_C_BLOCK_COPY(asc_copy_gm2l1, local(dst, Space::L1), global(src))
OPSMITH_C_COPY(asc_copy_gm2l1_nd2nz,
               (uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t fromMatrix, uint16_t fromRow,
                uint16_t toGroup, uint16_t toRow, uint16_t toMatrix),
               const AscendC::Nd2NzParams params(matrices, rows, columns, fromMatrix, fromRow, toGroup, toRow,
                                                 toMatrix);
               AscendC::DataCopy(in<Space::L1>(dst), globalAt(src), params, site))

#define OPSMITH_C_FRACTALS(name, space)                                                                             \
    OPSMITH_C_LOAD(name, space, LoadData, (uint16_t first, uint8_t repeats, uint16_t stride, uint16_t gap),         \
                   LoadData2DParams(first, repeats, stride, 0, gap, false, 0))                                      \
    OPSMITH_C_LOAD(name##_trans, space, LoadDataWithTranspose,                                                      \
                   (uint16_t first, uint8_t repeats, uint16_t stride, uint16_t gap, bool descends, uint16_t toGap), \
                   LoadData2dTransposeParams(first, repeats, stride, gap, toGap, descends))
OPSMITH_C_FRACTALS(asc_copy_l12l0a, L0A)
OPSMITH_C_FRACTALS(asc_copy_l12l0b, L0B)

inline void asc_set_l0c_copy_params(uint16_t matrices, uint16_t fromStride, uint16_t toStride)
{
    AscendC::SetFixpipeNz2ndFlag(matrices, fromStride, toStride);
}

OPSMITH_C_COPY(asc_copy_l0c2gm,
               (uint16_t n, uint16_t m, uint32_t toStride, uint16_t fromStride, uint8_t unitFlag, uint64_t mode,
                uint8_t relu, bool splits, bool toRows),
               AscendC::DataCopyCO12DstParams params(n, m, toStride, fromStride, QuantMode_t(mode), relu, splits,
                                                     toRows);
               params.unitFlag = unitFlag; AscendC::DataCopy(globalAt(dst), in<Space::L0C>(src), params, site))

#endif
