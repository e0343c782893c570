// The stage that only moves elements, of any dtype.
__aicore__ inline void Move(const Walk& walk)
{
    Map map(walk);
    while (map.Next()) {
        DataCopy(map.Output<uint8_t>(0), map.Input<uint8_t>(0), BytesOf(map.Count(), walk.AccessAt(0).bits));
    }
}
