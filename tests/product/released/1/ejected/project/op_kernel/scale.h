// This file is yours: opsmith wrote it once and will not change it again.
#ifndef OP_KERNEL_SCALE_H
#define OP_KERNEL_SCALE_H

#include "scale_tiles.h"

namespace NsScale {
constexpr int32_t BUFFER_NUM = 2; // one tile moves while another is computed

// One queue carries a tile of every input, and one a tile of every output.
template <typename Formula, typename XPort, typename YPort>
class KernelScale {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, const TilingData& tiling)
    {
        tiling_ = &tiling;
        uint32_t inputBytes = 0;
        xIn_.Init(x, tiling.tileLength, inputBytes);
        pipe_.InitBuffer(inQueue_, BUFFER_NUM, inputBytes);
        uint32_t outputBytes = 0;
        yOut_.Init(y, tiling.tileLength, outputBytes);
        pipe_.InitBuffer(outQueue_, BUFFER_NUM, outputBytes);
    }

    __aicore__ inline void Process()
    {
        const int64_t begin = tiling_->perCore * GetBlockIdx();
        const int64_t end = Least(begin + tiling_->perCore, tiling_->total);
        for (int64_t offset = begin; offset < end; offset += tiling_->tileLength) {
            const Tile tile{offset, static_cast<uint32_t>(Least(tiling_->tileLength, end - offset))};
            CopyIn(tile);
            Compute(tile);
            CopyOut(tile);
        }
    }

private:
    __aicore__ inline void CopyIn(const Tile& tile)
    {
        Bytes inputs = inQueue_.AllocTensor<uint8_t>();
        xIn_.Load(inputs, tile);
        inQueue_.EnQue(inputs);
    }

    __aicore__ inline void Compute(const Tile& tile)
    {
        Bytes inputs = inQueue_.DeQue<uint8_t>();
        PipeBarrier<PIPE_V>();
        Bytes outputs = outQueue_.AllocTensor<uint8_t>();
        formula_.Evaluate(yOut_.In(outputs), xIn_.In(inputs), *tiling_, tile);
        outQueue_.EnQue(outputs);
        inQueue_.FreeTensor(inputs);
    }

    __aicore__ inline void CopyOut(const Tile& tile)
    {
        Bytes outputs = outQueue_.DeQue<uint8_t>();
        yOut_.Store(outputs, tile);
        outQueue_.FreeTensor(outputs);
    }

    TPipe pipe_;
    TQue<TPosition::VECIN, 1> inQueue_;
    TQue<TPosition::VECOUT, 1> outQueue_;
    XPort xIn_;
    YPort yOut_;
    Formula formula_;
    const TilingData* tiling_;
};

class Formula {
public:
    __aicore__ inline void Evaluate(
        const LocalTensor<DTYPE_Y>& y, const LocalTensor<DTYPE_X>& x, const TilingData& tiling, const Tile& tile)
    {
        const uint32_t count = tile.Count();
        Muls(y, x, tiling.a, count);
        PipeBarrier<PIPE_V>();
        Adds(y, y, 100.0f, count);
    }
};
using Kernel = KernelScale<Formula, Port<DTYPE_X>, Port<DTYPE_Y>>;

} // namespace NsScale

#endif // OP_KERNEL_SCALE_H
