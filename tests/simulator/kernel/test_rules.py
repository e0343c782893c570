"""Each rule finds a planted bug at its line, and leaves a legal twin clean.

A case is a few lines, in which `<<bug|legal>>` is the difference, and the bug belongs at the line
that ends in `// <-`. The cases of a group share one kernel, in which each has two cores.
"""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from opsmith.simulator.kernel.rules import KIND_OF, WARNING_RULES
from support.kernel import MARK, NO_AUTO_SYNC, run

ROOT = Path(__file__).parents[3]
SHARE = 256  # of x, of y and of the workspace, for each case

PROLOGUE = f"""
#define SYNC(event) SetFlag<HardEvent::event>(EVENT_ID0); WaitFlag<HardEvent::event>(EVENT_ID0)
#define SET SetFlag<HardEvent::MTE2_V>
#define WAIT WaitFlag<HardEvent::MTE2_V>
#define FLUSH(tensor) DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(tensor)
#define LATER(call) for (int i = 0; i < 2000; ++i) call
#define RAW(tensor) ((__ubuf__ float*)tensor.GetPhyAddr())
#define OUTPUT(tensor) PipeBarrier<PIPE_ALL>(); DataCopy(yGm[core * {SHARE // 2}], tensor, 8)
TBuf<> second, third, fourth;
TQue<TPosition::VECIN, 2> deep;
TBufPool<TPosition::VECCALC, 2> pool, alias;
pipe.InitBuffer(spare, 1024);
pipe.InitBuffer(second, 1024);
pipe.InitBuffer(third, 65536);
pipe.InitBuffer(in, 1, 256);
pipe.InitBuffer(out, 1, 256);
auto a = spare.Get<float>(), b = second.Get<float>(), far = third.Get<float>();
auto x = xGm[core / 2 * {SHARE}], w = workGm[core / 2 * {SHARE}];
const int other = core % 2;
Duplicate(a, 1.0f, 256);
Duplicate(b, 2.0f, 256);
PipeBarrier<PIPE_ALL>();
DataCopy(yGm[core * {SHARE // 2}], a, {SHARE // 2});
PipeBarrier<PIPE_ALL>();
w = w[BOTH ? 0 : other * {SHARE // 2}];
"""

# With auto-sync off. Cases whose name starts with "both" share their workspace between two cores.
CASES = {
    "outside_buffer": "Abs(a[<<8|0>>], b, 256); // <-",
    "outside_buffer beyond": "Abs(a, b[<<256|248>>], 8); // <-",
    "outside_buffer scalar": "Abs(a, b[<<8|0>>], 256); // <-\nSYNC(V_S); a.GetValue(255);",
    "outside_buffer raw": "for (int i = 0; i < <<257|256>>; ++i) RAW(a)[i] = 0; // <-",
    "outside_buffer kept": "float* p = RAW(a); LATER(far.SetValue(i, 0));\np[<<-1|0>>] = 0; // <-",
    "outside_buffer memcpy": "memcpy(RAW(a), RAW(b), <<1028|1024>>); // <-",
    "outside_buffer half": "float f = ((half*)RAW(a))[<<512|511>>]; // <-",
    "outside_tensor": "DataCopy(a, xGm[n - <<8|16>>], 16); // <-",
    "outside_tensor raw": "a.SetValue(0, ((__gm__ float*)xAt)[n - <<0|1>>]); // <-",
    "no_memory": "LocalTensor<float> c<<| = b>>; Abs(a, c, 8); // <-",
    "store_to_input": "DataCopy(<<x|w>>, a, 8); // <-",
    "store_to_input raw": "*<<x|w>>.GetPhyAddr() = 1; // <-",
    "offset_overflow": "<<int32_t|int64_t>> row = 65536;\n"
    "auto at = row * row; // <-\nLATER(Abs(far[8 * i], a, 8)); DataCopy(w[at % 8], a, 8);",
    "offset_overflow raw": "<<int32_t|int64_t>> row = 65536;\n"
    "auto at = row * row; // <-\n((__gm__ float*)work)[at % 8 + <<0|core * 128>>] = 1;",
    "offset_overflow share": "<<int32_t|int64_t>> row = 65536;\n"
    "auto at = row * row; // <-\nw.SetValue(at % 8 + 5, 1);",
    "work_too_small sort": "auto work = second.Get<float>(<<64|128>>);\n"
    "Sort<float, true>(far, a, a.ReinterpretCast<uint32_t>(), work, 2); // <-",
    "debug_assertion free": "auto t = in.AllocTensor<float>();\n"
    "<<in.FreeTensor(a);|>> in.FreeTensor(t); // <-",
    "both unordered_cores one": "if (!other) DataCopyPad(yGm[core * 128], a, {1, 4, 0, 0, 0});\n"
    "if (other) DataCopyPad(a, yGm[(core - <<1|0>>) * 128], {1, 4, 0, 0, 0}, {}); // <-",
    "double_arithmetic cast": "a.SetValue(0, <<static_cast<double>|float>>(int(n)) / 3); // <-",
    "double_arithmetic alias": "using Sum = <<double|float>>; Sum s = a.GetValue(0);\n"
    "a.SetValue(0, s * s); // <-",
    "half_arithmetic count": "<<half|float>> h = a.GetValue(0);\na.SetValue(0, h / 3); // <-",
    "scalar_cast element": "a.SetValue(0, <<n|int32_t(n)>>); // <-",
    "scalar_cast half": "half h = static_cast<half>(<<n|int32_t(n)>>); // <-",
    "signed_overflow": "<<int32_t|int64_t>> row = 65535 + a.GetValue(0);\n"
    "auto at = row * row; // <-\nDataCopy(w[at % 8], a, 8);",
    "misaligned": "Abs(a[<<4|8>>], b, 8); // <-",
    "partial_repeat": "CompareScalar(far.ReinterpretCast<uint8_t>(), a, 0.0f, CMPMODE::LT, "
    "<<72|128>>); // <-",
    "partial_block": "DataCopy(a, x, <<12|16>>); // <-",
    "odd_count": "Cast(far.ReinterpretCast<int4b_t>(), a.ReinterpretCast<half>(), "
    "RoundMode::CAST_RINT, <<63|64>>); // <-",
    "mask_too_long": "Abs(a, b, <<100|64>>, 1, {}); // <-",
    "empty_mask": "Abs(a, b, <<0|1>>, 1, {}); // <-",
    "too_many_repeats": "WholeReduceSum(far, a, 64, <<300|255>>, 1, 1, 0); // <-",
    "scalar_barrier": "PipeBarrier<<<PIPE_S|PIPE_V>>>(); // <-",
    "invalid_argument": "DataCopyPad(far, x, {<<4096|2048>>, 4, 0, 0, 0}, {}); // <-",
    "unordered_pipes": "DataCopy(a, x, 8); SYNC(<<MTE2_MTE3|MTE2_V>>);\nAbs(b, a, 8); // <-",
    "unordered_pipes far": "Abs(a, b, 8); <<|SYNC(V_MTE3);>> LATER(Abs(far[8 * i], b, 8));\n"
    "DataCopy(w, a, 8); // <-",
    "unordered_pipes bytes": "Abs(a, b, <<9|8>>);\nDataCopy(w, a[8], 8); // <-",
    "unordered_pipes global": "DataCopy(w, a, 8); <<|SYNC(MTE3_MTE2);>>\nDataCopy(b, w, 8); // <-",
    "missing_scalar_flag": "Abs(a, b, 8); <<PipeBarrier<PIPE_V>()|SYNC(V_S)>>;\n"
    "a.GetValue(0); // <-",
    "missing_scalar_flag wrong": "a.SetValue(0, 1); SYNC(<<V_MTE3|S_MTE3>>);\n"
    "DataCopy(w, a, 8); // <-",
    "missing_scalar_flag raw": "DataCopy(a, x, 8); <<|SYNC(MTE2_S);>>\nfloat f = *RAW(a); // <-",
    "missing_scalar_flag far": "*RAW(a) = 1; <<|SYNC(S_V);>> LATER(far.SetValue(2 * i, 0));\n"
    "Abs(b, a, 8); // <-",
    "missing_vector_barrier": "Abs(a, b, 8); <<|PipeBarrier<PIPE_V>();>>\nExp(a, a, 8); // <-",
    "missing_vector_barrier far": "Abs(a, b, 8); <<|PipeBarrier<PIPE_V>();>> "
    "LATER(Abs(far[8 * i], b, 8));\nExp(a, a, 8); // <-",
    "missing_vector_barrier allocated": "Abs(a, b, 8); <<|PipeBarrier<PIPE_V>();>> "
    "out.FreeTensor(out.AllocTensor<float>()); SYNC(V_MTE3);\nExp(a, a, 8); // <-",
    "missing_vector_barrier wrong": "Abs(a, b, 8); <<SYNC(MTE2_V)|PipeBarrier<PIPE_V>()>>;\n"
    "Exp(a, a, 8); // <-",
    "incidental_order": "Abs(a, b, 8); <<|PipeBarrier<PIPE_V>();>> DataCopy(far, x, 8); "
    "SYNC(MTE2_V);\nExp(a, a, 8); // <-",
    "incidental_order scalar": "a.SetValue(0, 1); Abs(far, b, 8); SYNC(V_S); <<|SYNC(S_MTE3);>>\n"
    "DataCopy(w, a, 8); // <-",
    "incidental_order reader": "a.SetValue(0, 1); Abs(far, b, 8); SYNC(V_MTE3); "
    "<<|SYNC(S_MTE3);>>\n"
    "DataCopy(w, a, 8); // <-",
    "missing_scalar_flag last": "Abs(far, b, 8); a.SetValue(0, 1); SYNC(V_MTE3); "
    "<<|SYNC(S_MTE3);>>\n"
    "DataCopy(w, a, 8); // <-",
    "missing_scalar_flag reversed": "Abs(far, b, 8); a.SetValue(0, 1); SYNC(<<V_S|S_V>>);\n"
    "Abs(a, a, 8); // <-",
    "missing_pipe_barrier same": "DataCopy(w, a, 16); <<|PipeBarrier<PIPE_MTE3>();>>\n"
    "DataCopy(w[8], a, 8); // <-",
    "missing_pipe_barrier": "DataCopy(a, x, 16); <<|PipeBarrier<PIPE_MTE2>();>>\n"
    "DataCopy(a[8], x, 8); // <-",
    "missing_pipe_barrier out": "DataCopy(w, a, 16); <<|PipeBarrier<PIPE_MTE3>();>> "
    "LATER(DataCopy(far[8 * i], x, 8));\nDataCopy(w[8], b, 8); // <-",
    "overlapping_operands": "Abs(a[<<64|0>>], a, 128); // <-",
    "use_after_free": "auto t = in.AllocTensor<float>(); <<in.FreeTensor(t);|>>\n"
    "*RAW(t) = 1; // <-\n<<|in.FreeTensor(t);>>",
    "use_after_free stored": "auto t = out.AllocTensor<float>(); <<out.FreeTensor(t);|>>\n"
    "DataCopy(w, t, 8); // <-\n<<|out.FreeTensor(t);>>",
    "freed_tensor": "auto t = out.AllocTensor<float>(); <<out.FreeTensor(t);|>>\n"
    "Abs(t, a, 8); // <-\n<<|out.FreeTensor(t);>>",
    "freed_tensor scalar": "auto t = in.AllocTensor<float>(); t.SetValue(0, 1); "
    "<<in.FreeTensor(t);|>>\nt.GetValue(0); // <-\n<<|in.FreeTensor(t);>>",
    "unordered_pipes freed": "auto t = out.AllocTensor<float>(); DataCopy(w, t, 8); "
    "out.FreeTensor(t); <<|t = out.AllocTensor<float>();>>\n"
    "Abs(t, a, 8); // <-\n<<|out.FreeTensor(t);>>",
    "wrong_queue": "<<out|in>>.FreeTensor(in.AllocTensor<float>()); // <-",
    "early_overwrite": "Abs(a, b, 8); <<|PipeBarrier<PIPE_V>();>>\nDuplicate(b, 0.0f, 8); // <-",
    "idle_pipe": "pipe.Destroy(); TPipe one; <<|one.Destroy();>>\nTPipe two; // <-",
    "second_pipe later": "pipe.Destroy(); TPipe one; <<|one.Destroy();>>\nTPipe two; // <-\n"
    "<<one.InitBuffer(third, 32);|>> two.InitBuffer(fourth, 32);",
    "outside_tensor table": "static const __gm__ float table[8] = {}; GlobalTensor<float> g;\n"
    "g.SetGlobalBuffer(table); g.GetValue(7); DataCopy(<<g, a|a, g>>, 8); // <-",
    "second_pipe": "<<|pipe.Destroy();>>\nTPipe another; // <-",
    "atomic_left_on": "SetAtomicAdd<float>(); // <-\n<<|SetAtomicNone();>>",
    "counter_mode_left_on": "SetMaskCount(); // <-\n<<|SetMaskNorm();>>",
    "both overlapping_stores": "DataCopy(w[other * <<4|8>>], other ? a : b, 8); // <-",
    "both overlapping_stores raw": "w.GetPhyAddr()[other * <<0|16>>] = int32_t(core); // <-",
    "both same_values_stored": "DataCopy(w[other * <<4|8>>], a, 8); // <-",
    "both same_values_stored table": "DataCopy(w[other * <<0|8>>], a, 8); // <-\n"
    "SYNC(MTE3_MTE2); DataCopy(b, w[other * <<0|8>>], 8);",
    "both unordered_cores": "if (other) DataCopy(w, a, 8);\n"
    "if (!other) DataCopy(a, w[<<0|8>>], 8); // <-",
    "both shared_cache_line": "w.SetValue(other * <<15|16>>, 1); FLUSH(w); // <-",
    "both shared_cache_line raw": "w.GetPhyAddr()[other * <<1|16>>] = 1; // <-",
    "both shared_cache_line copy": "if (!other) DataCopy(w, a, 8);\n"
    "if (other) w.SetValue(<<8|16>>, 1); // <-",
    "unflushed_store": "w.SetValue(0, 1); <<|FLUSH(w);>> SYNC(S_MTE2);\nDataCopy(a, w, 8); // <-",
    "unflushed_store raw": "*w.GetPhyAddr() = 1; FLUSH(w[<<16|0>>]); SYNC(S_MTE2); "
    "LATER(far.SetValue(i, 0));\nDataCopy(a, w, 8); // <-",
    "stale_cache_line": "w.GetValue(0); DataCopy(w, a, 8); SYNC(MTE3_S); <<|FLUSH(w);>>\n"
    "a.SetValue(0, *w.GetPhyAddr()); // <-",
    "stale_write_back": "w.SetValue(15, 1); // <-\n<<|FLUSH(w);>> SYNC(S_MTE3); DataCopy(w, a, 8);",
    "double_arithmetic": "<<double|float>> d = a.GetValue(0);\na.SetValue(0, d * 0.5); // <-",
    "half_arithmetic": "<<half|float>> h = a.GetValue(0);\na.SetValue(0, h + h); // <-",
    "scalar_cast": "a.SetValue(0, 1.0f / <<n|int32_t(n)>>); // <-",
    "scalar_cast bfloat16": "bfloat16_t h = ToBfloat16(1);\nfloat f = <<h|ToFloat(h)>>; // <-",
    "standard_library": "float f, *p = <<new float|&f>>; // <-",
    "standard_library function": "a.SetValue(0, <<__builtin_expf|sqrt>>(b.GetValue(0))); // <-",
    "language_feature": "struct Base { <<virtual|>> int Size() { return 1; } } one, *p = &one;\n"
    "p->Size(); // <-",
    "memory_overflow": "pipe.InitBuffer(fourth, <<131072|65536>>); // <-",
    "select_scratch": "pipe.InitBuffer(fourth, <<128512|120320>>); "
    "auto top = fourth.Get<float>();\n"
    "Duplicate(top, 0.0f, top.GetSize()); PipeBarrier<PIPE_V>();\n"
    "Select(a, top, b, 1.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64); // <-",
    "select_reserve": "pipe.InitBuffer(fourth, <<128512|120320>>); "
    "auto top = fourth.Get<float>();\n"
    "Duplicate(top, 0.0f, top.GetSize()); PipeBarrier<PIPE_V>();\n"
    "Sign(a, b, far.ReinterpretCast<uint8_t>(), 64); // <-",
    "pool_overflow": "pipe.InitBufPool(pool, 64);\npool.InitBuffer(fourth, <<65|64>>); // <-",
    "pool_overflow shared": "pipe.InitBufPool(pool, 64);\n"
    "pipe.InitBufPool(alias, <<96|64>>, pool); // <-",
    "too_many_buffers": "for (int i = 0; i < <<60|59>>; ++i) pipe.InitBuffer(fourth, 32); // <-",
    "too_many_buffers pool": "pipe.InitBufPool(pool, 256);\n"
    "pool.InitBuffer(deep, <<3|2>>, 32); // <-",
    "no_memory pool": "<<|pipe.InitBufPool(pool, 64);>>\npool.InitBuffer(fourth, 32); // <-",
    "debug_assertion": "pipe.InitBuffer(fourth, <<0|1>>); // <-",
    "debug_assertion part": "spare.GetWithOffset<float>(<<256|248>>, 32); // <-",
    "debug_assertion stride": "Brcb(a, b, 1, {<<0|1>>, 8}); // <-",
    "beyond_tensor_size": "Abs(a, second.Get<float>(8), <<16|8>>); // <-",
    "outside_buffer gather": "Duplicate(far.ReinterpretCast<uint32_t>(), <<1024U|1020U>>, 8); "
    "PipeBarrier<PIPE_V>();\nGather(a, b, far.ReinterpretCast<uint32_t>(), 0, 8); // <-",
    "odd_count mask": "Cast(far.ReinterpretCast<int4b_t>(), a.ReinterpretCast<half>(), "
    "RoundMode::CAST_RINT, <<63|64>>, 1, {}); // <-",
    "too_many_repeats extract": "pipe.InitBuffer(fourth, 65536); auto f = fourth.Get<float>();\n"
    "Extract(f, f[8192].ReinterpretCast<uint32_t>(), far, <<256|255>>); // <-",
    "invalid_argument stride": "Copy(a, b, 8, 1, {1, 1, <<4096|4095>>, 8}); // <-",
    "invalid_argument shift": "auto i = a.ReinterpretCast<int32_t>();\n"
    "ShiftLeft(i, i, <<33|32>>, 8); // <-",
    "missing_call": "<<Neg|Abs>>(a, b, 8); // <-",
    "unsupported_dtype": "auto i = a.ReinterpretCast<<<int32_t|half>>>();\nAbs(i, i, 8); // <-",
    "unsupported_cast": "Cast(a.ReinterpretCast<<<int8_t|half>>>(), b, RoundMode::CAST_RINT, 8);"
    " // <-",
    "atomic_dtype": "DataCopy(w, a, 8); PipeBarrier<PIPE_MTE3>(); SetAtomicAdd<<<half|float>>>();\n"
    "DataCopy(w, a, 8); // <-\nSetAtomicNone();",
    "overlapping_operands repeats": "Abs(a[<<64|0>>], a, 64, 2, {}); // <-",
    "overlapping_operands strided": "Abs(a[<<16|8>>], a, 8, 4, {1, 1, 2, 2}); // <-",
    "undefined_overlap": "Abs(a, a[<<8|16>>], 16); // <-",
    "undefined_overlap sum": "Add(a, <<a, b, 64, 3, {1, 1, 1, 0, 0, 8}|b, a, 64, 3, "
    "{1, 1, 1, 0, 8, 0}>>); // <-",
    "undefined_overlap spread": "Brcb(a, <<a|b>>, 1, {1, 8}); // <-",
    "undefined_overlap copy": "DataCopy(a[<<8|16>>], a, 16); // <-",
    "use_after_free queued": "auto t = in.AllocTensor<float>(); <<in.FreeTensor(t);|>>\n"
    "in.EnQue(t); // <-\nin.FreeTensor(in.DeQue<float>());",
    "use_after_free pipe": "pipe.Destroy(); <<{|>> TPipe inner; "
    "inner.InitBuffer(fourth, 32); <<}|>>\n"
    "fourth.Get<float>(); // <-",
    "second_pipe allocator": "<<|{>> LocalMemAllocator<> one; "
    "<<|}>>\nLocalMemAllocator<> two; // <-",
    "wrong_queue queued": "auto t = in.AllocTensor<float>();\n"
    "<<out|in>>.EnQue(t); // <-\nin.FreeTensor(<<out|in>>.DeQue<float>());",
    "enqueued_twice": "pipe.InitBuffer(deep, 1, 32); auto t = deep.AllocTensor<float>();\n"
    "<<deep.EnQue(t);|>> deep.EnQue(t); // <-\ndeep.FreeTensor(deep.DeQue<float>());",
    "queue_full": "pipe.InitBuffer(deep, 3, 32);\n"
    "for (int i = 0; i < <<3|2>>; ++i) deep.EnQue(deep.AllocTensor<float>()); // <-\n"
    "while (deep.HasTensorInQue()) deep.FreeTensor(deep.DeQue<float>());",
    "tensor_not_freed": "auto t = in.AllocTensor<float>(); // <-\n<<|in.FreeTensor(t);>>",
    "tensor_not_freed used": "auto t = in.AllocTensor<float>(); // <-\n"
    "DataCopy(t, x, 8); in.EnQue(t); in.DeQue<float>(); <<|in.FreeTensor(t);>>",
    "tensor_kept": "auto t = in.AllocTensor<float>(); // <-\nAbs(t, a, 8); <<|in.FreeTensor(t);>>",
    "tensor_kept constant": "auto t = in.AllocTensor<float>(); // <-\n"
    "in.EnQue(t); in.DeQue<float>(); LATER(out.FreeTensor(out.AllocTensor<float>())); "
    "<<|in.FreeTensor(t);>>",
    "tensor_not_freed tiles": "pipe.InitBuffer(deep, 2, 32); for (int i = 0; i < 2; ++i) {\n"
    "deep.EnQue(deep.AllocTensor<float>()); auto t = deep.DeQue<float>(); // <-\n"
    "out.FreeTensor(out.AllocTensor<float>()); <<|deep.FreeTensor(t);>> }",
    "repeated_flag": "DataCopy(a, x, 8); SET(<<0|1>>); DataCopy(b, x, 8);\n"
    "SET(0); // <-\nWAIT(<<0|1>>); Abs(a, a, 8); WAIT(0); Abs(b, b, 8);",
    "unordered_pipes repeated": "DataCopy(a, x, 8); SET(<<0|1>>); DataCopy(b, x, 8); SET(0); "
    "WAIT(0);\nAbs(b, b, 8); // <-\nWAIT(<<0|1>>);",
    "flag_set_twice barrier": "DataCopy(a, x, 8); SET(<<0|1>>); DataCopy(b, x, 8);\n"
    "SET(0); // <-\nPipeBarrier<PIPE_ALL>(); WAIT(0); WAIT(<<0|1>>);",
    "flag_set_twice one wait": "DataCopy(a, x, 8); <<SET(0);|>> DataCopy(b, x, 8);\n"
    "SET(0); // <-\nWAIT(0);",
    "double_free": "auto t = in.AllocTensor<float>(); <<in.FreeTensor(t);|>> "
    "LATER(far.SetValue(i, 0));\nin.FreeTensor(t); // <-",
    "flag_left_set": "SetFlag<HardEvent::V_S>(1); // <-\n<<|WaitFlag<HardEvent::V_S>(1);>>",
    "flag_left_set queue": "auto t = in.AllocTensor<float>();\nin.EnQue(t); // <-\n"
    "<<|in.DeQue<float>();>> in.FreeTensor(t);",
    "flag_set_twice": "SetFlag<HardEvent::V_S>(<<0|1>>); LATER(Abs(far[8 * i], b, 8));\n"
    "SYNC(V_S); // <-\nWaitFlag<HardEvent::V_S>(<<0|1>>);",
}

# Junk is looked for in the outputs, once every core has run to its end.
JUNK = {
    "junk_in_output": "Abs(a, <<far|b>>, 8); // <-\n"
    "PipeBarrier<PIPE_ALL>(); LATER(Abs(far[8 * i], a, 8)); OUTPUT(far[800]);",
    "junk_in_output filler": "DataCopyPad(a, x, {1, 4, 0, 0, 0}, {<<false|true>>, 0, 7, 0.0f});\n"
    "OUTPUT(a); // <-",
    "junk_in_output beside": "DataCopyPad(a, x, {1, <<8|4>>, 0, 0, 0}, {false, 0, 0, 0.0f});\n"
    "OUTPUT(a); // <-",
    "outside_buffer read": "Abs(a, b[<<8|0>>], 256); // <-\nOUTPUT(a[248]);",
    "outside_buffer strided": "Abs(a, b, 8, 2, {1, 1, 1, <<32|31>>}); // <-\nOUTPUT(a[8]);",
    "unused_overrun": "Abs(a, b[<<8|0>>], 256); // <-\nOUTPUT(a[240]);",
    "junk_in_output overrun": "Abs(a, <<far[16376]|b>>, 16); // <-\nOUTPUT(a);",
    "junk_scalar raw": "float f = *RAW(<<far|b>>); // <-\nLATER(a.SetValue(0, f)); OUTPUT(a);",
}

# Each of these ends its core.
STOPPING = {
    "flag_never_set": "SetFlag<HardEvent::<<V_MTE2|MTE2_V>>>(0);\n"
    "WaitFlag<HardEvent::MTE2_V>(0); // <-",
    "no_event_id": "for (int i = 0; i < <<9|8>>; ++i) pipe.AllocEventID<HardEvent::V_S>(); // <-",
    "no_free_buffer": "auto t = in.AllocTensor<float>(); <<|in.FreeTensor(t);>>\n"
    "in.FreeTensor(in.AllocTensor<float>()); // <-",
    "queue_empty": "auto t = in.AllocTensor<float>(); <<|in.EnQue(t);>>\n"
    "in.FreeTensor(in.DeQue<float>()); // <-",
    "queue_empty in place": "TQue<TPosition::VECIN, 0> own; pipe.InitBuffer(own, 2, 32);\n"
    "LocalTensor<float> t, u; own.AllocTensor(t); own.AllocTensor(u); own.EnQue(<<u|t>>);\n"
    "own.DeQue(t); // <-\nown.FreeTensor(t); own.FreeTensor(u);",
    "trap": "ascendc_assert(n <<==|!=>> 1); // <-",
}

ON_950 = {
    "unordered_pipes mutex": "MutexID id = AllocMutexID(), next = AllocMutexID();\n"
    "Mutex::Lock<PIPE_MTE2>(id); DataCopy(a, x, 8); Mutex::Unlock<PIPE_MTE2>(id); <<id = next;|>>\n"
    "Mutex::Lock<PIPE_V>(id); Abs(b, a, 8); Mutex::Unlock<PIPE_V>(id); // <-",
    "unpaired_mutex": "Mutex::Lock<PIPE_V>(3); // <-\n<<|Mutex::Unlock<PIPE_V>(3);>>",
    "unpaired_mutex pipe": "Mutex::Lock<PIPE_V>(3);\nMutex::Unlock<<<PIPE_MTE2|PIPE_V>>>(3); // <-",
    "loop_mode_left_on": "SetLoopModePara({2, 1, 0, 0, 0, 0}, DataCopyMVType::OUT_TO_UB); // <-\n"
    "<<|ResetLoopModePara(DataCopyMVType::OUT_TO_UB);>>",
    "outside_tensor axes": "NdDmaParams<float, 2> p = {{{1, <<n|8>>}, {1, 8}, {8, 2}}};\n"
    "DataCopy(a, x, p); // <-",
    "outside_buffer axes": "NdDmaParams<float, 2> p = {{{1, 0}, {1, <<249|248>>}, {8, 2}}};\n"
    "DataCopy(a, x, p); // <-",
    "outside_buffer loop": "SetLoopModePara({<<33|32>>, 1, 0, 32, 0, 0}, "
    "DataCopyMVType::OUT_TO_UB);\n"
    "DataCopy(a, x, 8); // <-\nResetLoopModePara(DataCopyMVType::OUT_TO_UB);",
    "invalid_argument gather": "pipe.InitBuffer(fourth, 70000); "
    "auto bytes = fourth.Get<uint8_t>();\n"
    "auto at = b.ReinterpretCast<uint32_t>(); Duplicate(at, <<65536U|65535U>>, 8);\n"
    "Gather(a.ReinterpretCast<uint8_t>(), bytes, at, 0, 8); // <-",
    "undefined_overlap scatter": "auto at = b.ReinterpretCast<int32_t>(); "
    "Arange(a, 0.0f, 1.0f, 8);\n"
    "Arange(at, 0, <<0|4>>, 8); Scatter(far, a, at.ReinterpretCast<uint32_t>(), 0, 8); // <-",
    "undefined_overlap lanes": "__VEC_SCOPE__ { using namespace Reg; RegTensor<uint32_t> at, v;\n"
    "auto m = CreateMask<float>(); Reg::Arange((RegTensor<int32_t>&)v, 0); "
    "ShiftRights(at, v, int16_t(<<1|0>>), m);\nReg::Scatter((uint32_t*)RAW(a), v, at, m); } // <-",
    "undefined_overlap results": "__VEC_SCOPE__ { Reg::RegTensor<float> r, s;\n"
    "Reg::Interleave(r, <<r|s>>, r, s); } // <-",
    "missing_local_barrier helpers": "auto* p = RAW(a); __VEC_SCOPE__ { using namespace Reg;\n"
    "auto m = CreateMask<float>();\n"
    "auto put = [&] { RegTensor<float> r; Reg::Duplicate(r, 1); StoreAlign(p, r, m); };\n"
    "auto get = [&] { RegTensor<float> r; LoadAlign(r, p); StoreAlign(p + 64, r, m); }; // <-\n"
    "put(); <<|LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();>> get(); }",
    "odd_count pairs": "DeInterleave(a, b, far, <<15|16>>); // <-",
}
GROUPS = {
    "going on": ("ascend910b", CASES),
    "junk": ("ascend910b", JUNK),
    "stopping": ("ascend910b", STOPPING),
    "ascend950": ("ascend950", ON_950),
}


def _run_cases(folder, group, side):
    chip, cases = GROUPS[group]
    branches = []
    for number, (name, text) in enumerate(cases.items()):
        lines = re.sub(r"<<(?!<)(.*?)\|(.*?)>>", lambda match: match[side], text)
        branches.append(f"if (core / 2 == {number}) {{\n{lines.replace(MARK, f'// {name}.')}\n}}")
    both = [f"core / 2 == {n}" for n, name in enumerate(cases) if name.startswith("both")]
    body = PROLOGUE.replace("BOTH", " || ".join(both) or "false") + "\n".join(branches)
    x = np.ones(len(cases) * SHARE, np.float32)
    blocks = 2 * len(cases)
    return run(folder, body, x, chip, options=NO_AUTO_SYNC, blocks=blocks, workspace=x.nbytes)


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """Each rule that a group's bugs broke, with the text of its line and whether it only warns."""

    @cache
    def in_group(group):
        folder = tmp_path_factory.mktemp("bugs")
        report = _run_cases(folder, group, 1)
        lines = (folder / "op_kernel/probe.cpp").read_text().split("\n")
        every = [*report.faults, *report.warnings]
        return [(it, lines[it.line - 1], it in report.warnings) for it in every]

    return in_group


@pytest.mark.parametrize(
    ("group", "name"), [(group, name) for group, (_, cases) in GROUPS.items() for name in cases]
)
def test_the_bug_is_found_at_its_line(found, group, name):
    rule, mark = name.removeprefix("both ").split()[0], f"// {name}."
    here = [(it.rule, it.kind, warns) for it, line, warns in found(group) if line.endswith(mark)]
    assert (rule, KIND_OF[rule], rule in WARNING_RULES) in here


@pytest.mark.parametrize("group", GROUPS)
def test_the_legal_twins_are_clean(tmp_path, group):
    report = _run_cases(tmp_path, group, 2)
    assert [str(it) for it in (*report.faults, *report.warnings)] == []


def test_every_rule_is_named_by_a_test():
    words = {
        word
        for file in Path(__file__).parent.rglob("test_*.py")
        for word in re.findall(r'"(?:both )?(\w+)[" ]', file.read_text())
    }
    assert sorted(KIND_OF.keys() - words) == []


def test_the_manual_lists_every_rule():
    page = (ROOT / "docs/faults.md").read_text()
    listed = re.findall(r"^\| `(\w+)`( \(warning\))? \| `(\w+)` \|", page, re.MULTILINE)
    assert {rule: kind for rule, _, kind in listed} == KIND_OF
    assert {rule for rule, warns, _ in listed if warns} == WARNING_RULES


def test_the_runtime_names_only_listed_rules():
    sources = (ROOT / "simulator/kernel/runtime").rglob("*.[ch]*")
    named = {it for file in sources for it in re.findall(r'ault\(\s*"(\w+)"', file.read_text())}
    assert len(named) > 30
    assert named <= set(KIND_OF)
