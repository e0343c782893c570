// The constants that CANN's headers leave in the namespace AscendC.
#pragma once
#include "opsmith/basic/keywords.h"

namespace AscendC {

constexpr int32_t DEFAULT_BLK_NUM = 8;
constexpr int32_t DEFAULT_BLK_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr int32_t DEFAULT_C0_SIZE = 32;
constexpr int32_t DEFAULT_BLOCK_SIZE = 256;
constexpr int32_t MAX_REPEAT_TIMES = 255;
constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256;
constexpr uint32_t ONE_BLK_FLOAT_NUM = 8;
constexpr uint32_t ONE_BLK_HALF_NUM = 16;
constexpr uint8_t B32_DATA_NUM_PER_BLOCK = 8;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16;
constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
constexpr int32_t BLOCK_CUBE = 16;
constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;
constexpr uint32_t F32_INF = 0x7f800000;
constexpr uint32_t F32_NEG_INF = 0xff800000;
constexpr uint32_t F32_NAN = 0x7fc00000;
constexpr uint64_t FULL_MASK = ~0ULL;
constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};
constexpr uint32_t TOTAL_UB_SIZE = OPSMITH_UB_SIZE;
constexpr uint32_t TOTAL_VEC_LOCAL_SIZE = OPSMITH_UB_SIZE - OPSMITH_SELECT_SCRATCH;
constexpr uint32_t TMP_UB_SIZE = 8 * 1024;
constexpr uint32_t TMP_UB_OFFSET = TOTAL_VEC_LOCAL_SIZE;
constexpr int32_t HALF_FACTOR = 2, DOUBLE_FACTOR = 2;
constexpr int32_t FULL_MASK_LEN = 128, HALF_MASK_LEN = 64;
constexpr int32_t DEFAULT_REDUCE_DST_REP_STRIDE = 1;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1, DEFAULT_DATA_COPY_STRIDE = 0;
constexpr uint8_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = 64, ONE_REPEAT_HALF_SIZE = 128;
constexpr uint32_t FLOAT_REPEAT_SIZE = 64, HALF_REPEAT_SIZE = 128;
constexpr uint32_t MAX_REPEAT_FLOAT_SIZE = 64 * MAX_REPEAT_TIMES, MAX_REPEAT_HALF_SIZE = 128 * MAX_REPEAT_TIMES;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;
constexpr uint32_t INT4_TWO = 2, INT4_BIT_NUM = 4;
constexpr uint8_t MRG_SORT_ELEMENT_LEN = 4, VDEQ_TENSOR_SIZE = 16;
constexpr size_t RESERVED_WORKSPACE = (__NPU_ARCH__ < 2201 ? 2 : 16) << 20;
constexpr int32_t K_MAX_DIM = 8;

#if OPSMITH_HAS_CUBE
// Before ascend950 the end of L1 is kept for a Matmul object's messages.
constexpr uint32_t TOTAL_L1_SIZE = (512 << 10) - (OPSMITH_ARCH_3510 ? 0 : 128);
constexpr uint32_t TOTAL_L0A_SIZE = 64 << 10, TOTAL_L0B_SIZE = 64 << 10;
constexpr uint32_t TOTAL_L0C_SIZE = (OPSMITH_ARCH_3510 ? 256 : 128) << 10;
constexpr int32_t CUBE_MAX_SIZE = BLOCK_CUBE * BLOCK_CUBE, BYTE_PER_FRACTAL = 512;
constexpr uint32_t L0AUF_SIZE = TOTAL_L0A_SIZE, L0BUF_SIZE = TOTAL_L0B_SIZE;
#endif
#if __NPU_ARCH__ > 3000
constexpr uint32_t VECTOR_REG_WIDTH = 256;
#endif
#if OPSMITH_ARCH_3510
constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 512, ONE_BLOCK_SIZE = 32, B64_DATA_NUM_PER_REPEAT = 32;
#endif

}  // namespace AscendC
