// c = a * b with the Matmul object. Each cube core takes the share that the tiling gives it.
#define ASCENDC_CUBE_ONLY
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void product(GM_ADDR aAt, GM_ADDR bAt, GM_ADDR cAt, GM_ADDR workspace, GM_ADDR given)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
    REGISTER_TILING_DEFAULT(TCubeTiling);
    GET_TILING_DATA(tiling, given);
    const int64_t sharesDown = DivCeil(tiling.M, tiling.singleCoreM);
    const int64_t row = GetBlockIdx() % sharesDown * tiling.singleCoreM;
    const int64_t column = GetBlockIdx() / sharesDown * tiling.singleCoreN;
    GlobalTensor<half> a, b, c;
    a.SetGlobalBuffer((__gm__ half*)aAt + row * tiling.Ka);
    b.SetGlobalBuffer((__gm__ half*)bAt + column);
    c.SetGlobalBuffer((__gm__ half*)cAt + row * tiling.N + column);

    using Halves = MatmulType<TPosition::GM, CubeFormat::ND, half>;
    Matmul<Halves, Halves, Halves> object;
    TPipe pipe;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &tiling);
    object.SetTail(Std::min<int64_t, int64_t>(tiling.singleCoreM, tiling.M - row),
                   Std::min<int64_t, int64_t>(tiling.singleCoreN, tiling.N - column));
    object.SetTensorA(a);
    object.SetTensorB(b);
    object.IterateAll(c);
    object.End();
}
