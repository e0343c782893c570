"""The probe project with SIMT functions before its kernel."""

import numpy as np

import opsmith
from support.kernel import probe_operator, write_project

POINTERS = "__gm__ X *x = (X*)xAt, *w = workGm.GetPhyAddr(); __gm__ Y* y = (Y*)yAt;\n"


def run_threads(folder, functions, body, x, to=None, chip="ascend950", **attrs):
    kernel = write_project(folder, POINTERS + body) / "op_kernel/probe.cpp"
    head = '#include "simt_api/asc_simt.h"\n' + functions
    kernel.write_text(kernel.read_text().replace('extern "C"', head + '\nextern "C"'))
    x = opsmith.Tensor(x) if isinstance(x, np.ndarray) else x
    device = opsmith.Device(chip)
    return device.profile(folder, x, op=probe_operator(), out_dtypes=[to or x.dtype], **attrs)


def run_cases(folder, cases, x, threads, to=None, prelude="", **attrs):
    """Each case is the body of a function whose thread `t` gives `y[t]`. They run in turn."""
    functions = "".join(
        f"__simt_vf__ __aicore__ LAUNCH_BOUND(2 * 1024) inline void Case{index}(__gm__ X* x, "
        f"__gm__ Y* y, __gm__ X* w) {{ const int t = threadIdx.x; {case} }}\n"
        for index, case in enumerate(cases)
    )
    calls = "".join(
        f"asc_vf_call<Case{index}>(dim3({threads}), x, y + {index * threads}, w);\n"
        for index in range(len(cases))
    )
    return run_threads(
        folder, prelude + functions, calls, x, to, size=len(cases) * threads, **attrs
    )
