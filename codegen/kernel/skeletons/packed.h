// Elements of less than a byte, which only the scalar unit can tell apart.
__aicore__ inline void CopyBits(const Bytes& dst, uint32_t to, const Bytes& src, uint32_t from, uint32_t bits)
{
    const uint32_t ones = (1U << bits) - 1;
    const uint32_t value = src.GetValue(from * bits / 8) >> (from * bits % 8) & ones;
    const uint32_t shift = to * bits % 8;
    const uint32_t others = dst.GetValue(to * bits / 8) & ~(ones << shift);
    dst.SetValue(to * bits / 8, static_cast<uint8_t>(others | value << shift));
}
