// Copy `count` elements between the start of a tile and any place in a tensor. They wait for nothing, so put the
// tile through a queue. `spare` is 32 bytes of the unified buffer.
template <typename T>
__aicore__ inline void LoadTile(const LocalTensor<T>& tile, const GlobalTensor<T>& tensor, int64_t first, uint32_t count)
{
    const uint32_t bytes = count * sizeof(T);
    GlobalBytes memory;
    memory.SetGlobalBuffer((__gm__ uint8_t*)tensor.GetPhyAddr());
    CopyIn(tile.template ReinterpretCast<uint8_t>(), memory, first * sizeof(T), {1, bytes, 0, RoundUp(bytes, BLOCK_BYTES)});
}

template <typename T>
__aicore__ inline void StoreTile(
    const GlobalTensor<T>& tensor, int64_t first, const LocalTensor<T>& tile, uint32_t count, const Bytes& spare)
{
    const uint32_t bytes = count * sizeof(T);
    GlobalBytes memory;
    memory.SetGlobalBuffer((__gm__ uint8_t*)tensor.GetPhyAddr());
    const Runs run{1, bytes, 0, RoundUp(bytes, BLOCK_BYTES)};
    CopyOut(memory, first * sizeof(T), tile.template ReinterpretCast<uint8_t>(), run, spare);
}
