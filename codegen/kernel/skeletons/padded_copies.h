// One DataCopyPad takes them all if they ascend and do not overlap.
__aicore__ inline uint32_t RunsPerCopy(const Runs& runs)
{
    return runs.stride >= runs.bytes && runs.stride <= UINT32_MAX ? runs.count : 1;
}

__aicore__ inline void CopyIn(const Bytes& dst, const GlobalBytes& src, int64_t start, const Runs& runs)
{
    const uint16_t count = RunsPerCopy(runs);
    const uint32_t globalGap = count == 1 ? 0 : runs.stride - runs.bytes;
    const uint32_t localGap = count == 1 ? 0 : (runs.pitch - runs.bytes) / BLOCK_BYTES;
    const DataCopyExtParams params{count, runs.bytes, globalGap, localGap, 0};
    const DataCopyPadExtParams<uint8_t> padding{false, 0, 0, 0};
    for (uint32_t run = 0; run < runs.count; run += count) {
        DataCopyPad(dst[run * runs.pitch], src[start + run * runs.stride], params, padding);
    }
}

// `spare` is a block that only the chips without DataCopyPad need.
__aicore__ inline void CopyOut(const GlobalBytes& dst, int64_t start, const Bytes& src, const Runs& runs,
                               const Bytes& /* spare */)
{
    const uint16_t count = RunsPerCopy(runs);
    const uint32_t globalGap = count == 1 ? 0 : runs.stride - runs.bytes;
    const uint32_t localGap = count == 1 ? 0 : (runs.pitch - runs.bytes) / BLOCK_BYTES;
    const DataCopyExtParams params{count, runs.bytes, localGap, globalGap, 0};
    for (uint32_t run = 0; run < runs.count; run += count) {
        DataCopyPad(dst[start + run * runs.stride], src[run * runs.pitch], params);
    }
}
