// This file is yours: opsmith wrote it once and will not change it again.
#ifndef OP_KERNEL_TWICE_USER_KERNEL_H
#define OP_KERNEL_TWICE_USER_KERNEL_H

#include "kernel_operator.h"
#include "twice_user_tiling_data.h"

class TwiceUserKernel {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, const TwiceUserTilingData& tiling)
    {
        xGm_.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(x));
        yGm_.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_Y*>(y));
        tiling_ = &tiling;
        begin_ = tiling.countPerCore * AscendC::GetBlockIdx();
        end_ = begin_ + tiling.countPerCore < tiling.totalCount ? begin_ + tiling.countPerCore : tiling.totalCount;
    }

    __aicore__ inline void Process()
    {
        for (int64_t i = begin_; i < end_; ++i) {
            yGm_.SetValue(i, xGm_.GetValue(i) * 2);
        }
        AscendC::DataCacheCleanAndInvalid<DTYPE_Y, AscendC::CacheLine::ENTIRE_DATA_CACHE>(yGm_);
    }

private:
    AscendC::TPipe pipe_;
    AscendC::GlobalTensor<DTYPE_X> xGm_;
    AscendC::GlobalTensor<DTYPE_Y> yGm_;
    const TwiceUserTilingData* tiling_;
    int64_t begin_;
    int64_t end_;
};

#endif // OP_KERNEL_TWICE_USER_KERNEL_H
