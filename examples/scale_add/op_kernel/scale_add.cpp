// This kernel has a bug on purpose. docs/kernels.md walks through finding it.
#include "kernel_operator.h"
#include "scale_add_tiling.h"

using namespace AscendC;

class ScaleAddKernel {
public:
    __aicore__ inline void Run(GM_ADDR x, GM_ADDR bias, GM_ADDR y, const ScaleAddTiling& tiling)
    {
        xGm.SetGlobalBuffer((__gm__ float*)x);
        biasGm.SetGlobalBuffer((__gm__ float*)bias);
        yGm.SetGlobalBuffer((__gm__ float*)y);
        pipe.InitBuffer(xQueue, 2, tiling.perTile * sizeof(float));
        pipe.InitBuffer(biasQueue, 2, tiling.perTile * sizeof(float));
        pipe.InitBuffer(yQueue, 2, tiling.perTile * sizeof(float));

        uint64_t start = GetBlockIdx() * tiling.perCore;
        uint64_t end = start + tiling.perCore < tiling.total ? start + tiling.perCore : tiling.total;
        for (uint64_t at = start; at < end; at += tiling.perTile) {
            uint32_t count = end - at < tiling.perTile ? end - at : tiling.perTile;
            CopyIn(at, count);
            Compute(tiling.alpha, count);
            CopyOut(at, count);
        }
    }

private:
    __aicore__ inline static DataCopyExtParams Exactly(uint32_t count)
    {
        return {1, uint32_t(count * sizeof(float)), 0, 0, 0};
    }

    __aicore__ inline void CopyIn(uint64_t at, uint32_t count)
    {
        LocalTensor<float> x = xQueue.AllocTensor<float>();
        LocalTensor<float> bias = biasQueue.AllocTensor<float>();
        DataCopyPad(x, xGm[at], Exactly(count), DataCopyPadExtParams<float>());
        DataCopyPad(bias, biasGm[at], Exactly(count), DataCopyPadExtParams<float>());
        xQueue.EnQue(x);
        biasQueue.EnQue(bias);
    }

    __aicore__ inline void Compute(float alpha, uint32_t count)
    {
        LocalTensor<float> x = xQueue.DeQue<float>();
        LocalTensor<float> bias = biasQueue.DeQue<float>();
        LocalTensor<float> y = yQueue.AllocTensor<float>();
        Muls(y, x, alpha, count);
        Add(y, y, bias, count);
        yQueue.EnQue(y);
        xQueue.FreeTensor(x);
        biasQueue.FreeTensor(bias);
    }

    __aicore__ inline void CopyOut(uint64_t at, uint32_t count)
    {
        LocalTensor<float> y = yQueue.DeQue<float>();
        DataCopy(yGm[at], y, count);
        yQueue.FreeTensor(y);
    }

    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, biasQueue;
    TQue<TPosition::VECOUT, 1> yQueue;
    GlobalTensor<float> xGm, biasGm, yGm;
};

extern "C" __global__ __aicore__ void scale_add(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(ScaleAddTiling);
    GET_TILING_DATA(tilingData, tiling);
    ScaleAddKernel kernel;
    kernel.Run(x, bias, y, tilingData);
}
