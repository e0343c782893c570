// This file is yours: opsmith wrote it once and will not change it again.
#ifndef OP_KERNEL_TWICE_USER_TILING_DATA_H
#define OP_KERNEL_TWICE_USER_TILING_DATA_H

#include <cstdint>

// What the tiling function tells the kernel. Attributes reach the kernel only this way.
struct TwiceUserTilingData {
    int64_t totalCount;
    int64_t countPerCore;
};

#endif // OP_KERNEL_TWICE_USER_TILING_DATA_H
