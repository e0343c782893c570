#if HAS_CUBE
// A cube core's part of a product. It stores each block itself, or hands it to its vector cores.
template <typename Left, typename Right>
class Multiplier {
public:
    __aicore__ inline explicit Multiplier(const Walk& walk)
        : walk_(walk), job_(walk.job), cube_(walk.pipe, job_.cube), blocks_(walk)
    {
    }

    __aicore__ inline void Run()
    {
        while (blocks_.Next(block_)) {
            cube_.Start();
            LoadBias();
            SumBlock();
            if (job_.cube.result == Element::NONE) {
                HandOver();
            } else {
                Store();
            }
        }
        for (int64_t slot = 0; slot < Least(blocks_.Count(), SLOTS) && job_.cube.result == Element::NONE; ++slot) {
            CrossCoreWaitFlag(SLOT_FREE);
        }
    }

private:
    using Sum = SumOf<Left>;
    static constexpr bool IS_FLOAT = IsSameType<Sum, float>::value;

    // A convolution has more axes of depth, with a tap for each place in its window.
    __aicore__ inline void SumBlock()
    {
        const int32_t depthAxis = job_.rank - 3;
        const uint32_t factors = job_.loads + job_.stores;
        int64_t taps = 1;
        for (int32_t axis = job_.keptAxes; axis < depthAxis; ++axis) {
            taps *= walk_.Size(axis);
        }
        for (int64_t tap = 0; tap < taps; ++tap) {
            int64_t number = tap;
            for (int32_t axis = depthAxis - 1; axis >= job_.keptAxes; --axis) {
                number = walk_.Seek(block_, axis, number);
            }
            const Panel left = PanelOf(walk_, factors, block_, job_.rank - 2, depthAxis, block_.rows, job_.cube.left);
            const Panel right =
                PanelOf(walk_, factors + 1, block_, job_.rank - 1, depthAxis, block_.columns, job_.cube.right);
            cube_.Add<Left, Right>(left, right, walk_.Size(depthAxis), tap == taps - 1);
        }
    }

    __aicore__ inline void LoadBias()
    {
        if constexpr (IS_FLOAT) {
            if (job_.cube.bias == Element::SUM) {
                cube_.LoadBias(At<float>(0), block_.columns);
            } else if (job_.cube.bias == Element::HALF) {
                cube_.LoadBias(At<half>(0), block_.columns);
            }
#if HAS_BFLOAT16_BIAS
            if (job_.cube.bias == Element::BFLOAT16) {
                cube_.LoadBias(At<bfloat16_t>(0), block_.columns);
            }
#endif
        }
    }

    __aicore__ inline void Store()
    {
        const int64_t rowStride = walk_.Locate(walk_.AccessAt(job_.loads), block_).rowStride;
        if (job_.cube.result == Element::SUM) {
            cube_.Store(At<Sum>(job_.loads), block_.rows, block_.columns, rowStride);
        } else if constexpr (IS_FLOAT) {
            if (job_.cube.result == Element::HALF) {
                cube_.Store(At<half>(job_.loads), block_.rows, block_.columns, rowStride);
            } else {
                cube_.Store(At<bfloat16_t>(job_.loads), block_.rows, block_.columns, rowStride);
            }
        }
    }

    __aicore__ inline void HandOver()
    {
        if (blocks_.Count() > SLOTS) {
            CrossCoreWaitFlag(SLOT_FREE);
        }
        const GlobalTensor<Sum> slot = GlobalAt<Sum>(walk_.tensors[WORKSPACE], blocks_.Slot());
        cube_.Store(slot, block_.rows, block_.columns, job_.cube.blockColumns);
        Signal<PIPE_FIX>(SUMS_READY);
    }

    // The block's part of one of the job's tensors.
    template <typename T>
    __aicore__ inline GlobalTensor<T> At(uint32_t index) const
    {
        const Access& access = walk_.AccessAt(index);
        return GlobalAt<T>(walk_.Address(access), walk_.Locate(access, block_).offset);
    }

    const Walk& walk_;
    const Job& job_;
    Cube cube_;
    Blocks blocks_;
    Tile block_;
};

template <typename Left, typename Right>
__aicore__ inline void Multiply(const Walk& walk)
{
    if (!IsSameType<Left, Right>::value && walk.job.cube.isSwapped) {
        Multiplier<Right, Left>(walk).Run();
    } else {
        Multiplier<Left, Right>(walk).Run();
    }
}
#endif
