// Without DataCopyPad only whole blocks move, so a load may read up to 31 bytes past its run.
__aicore__ inline void CopyIn(const Bytes& dst, const GlobalBytes& src, int64_t start, const Runs& runs)
{
    if (runs.stride == runs.bytes && runs.pitch == runs.bytes) {
        DataCopy(dst, src[start], runs.count * runs.bytes);
        return;
    }
    for (uint32_t run = 0; run < runs.count; ++run) {
        DataCopy(dst[run * runs.pitch], src[start + run * runs.stride], RoundUp(runs.bytes, BLOCK_BYTES));
    }
}

// The end of a run goes out as the block that ends with it, put together in `spare`. If the run is shorter than
// a block, its neighbours are read and stored again, so no other core may be writing them.
__aicore__ inline void CopyRunOut(const GlobalBytes& dst, int64_t start, const Bytes& src, uint32_t bytes,
                                  const Bytes& spare)
{
    if (bytes >= BLOCK_BYTES) {
        DataCopy(dst[start], src, bytes / BLOCK_BYTES * BLOCK_BYTES);
    }
    if (bytes % BLOCK_BYTES == 0) {
        return;
    }
    const int64_t end = start + bytes;
    const int64_t block = end < BLOCK_BYTES ? 0 : end - BLOCK_BYTES;
    PipeBarrier<PIPE_ALL>();
    if (bytes < BLOCK_BYTES) {
        DataCopy(spare, dst[block], BLOCK_BYTES);
        Await<HardEvent::MTE2_S>();
    }
    for (int64_t at = block < start ? start : block; at < end; ++at) {
        spare.SetValue(at - block, src.GetValue(at - start));
    }
    PipeBarrier<PIPE_ALL>();
    DataCopy(dst[block], spare, BLOCK_BYTES);
    PipeBarrier<PIPE_MTE3>();
}

// It may overwrite `src`.
__aicore__ inline void CopyOut(const GlobalBytes& dst, int64_t start, const Bytes& src, const Runs& runs,
                               const Bytes& spare)
{
    const bool isPacked = runs.pitch == runs.bytes;
    if (runs.stride != runs.bytes || (!isPacked && runs.bytes >= BLOCK_BYTES)) {
        for (uint32_t run = 0; run < runs.count; ++run) {
            CopyRunOut(dst, start + run * runs.stride, src[run * runs.pitch], runs.bytes, spare);
        }
        return;
    }
    if (!isPacked) {
        Await<HardEvent::V_S>();
        for (uint32_t at = runs.bytes; at < runs.count * runs.bytes; ++at) {
            src.SetValue(at, src.GetValue(at / runs.bytes * runs.pitch + at % runs.bytes));
        }
        PipeBarrier<PIPE_ALL>();
    }
    CopyRunOut(dst, start, src, runs.count * runs.bytes, spare);
}

// No copy is short enough for a tensor of less than a block, so one core's scalar unit stores it.
__aicore__ inline void StoreTiny(GlobalBytes dst, int64_t start, const Bytes& src, const Runs& runs)
{
    PipeBarrier<PIPE_ALL>();
    for (uint32_t run = 0; run < runs.count; ++run) {
        for (uint32_t at = 0; at < runs.bytes; ++at) {
            dst.SetValue(start + run * runs.stride + at, src.GetValue(run * runs.pitch + at));
        }
    }
#if HAS_CACHE_FLUSH
    DataCacheCleanAndInvalid<uint8_t, CacheLine::ENTIRE_DATA_CACHE>(dst);
#endif
    PipeBarrier<PIPE_ALL>();
}
