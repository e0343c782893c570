// Loads and stores. reg.h includes this once for each spelling.
#include "opsmith/reg/addresses.h"

namespace AscendC::Reg {

#define OPSMITH_LOAD_ALIGN OPSMITH_SPELT(LoadAlign, DataCopy)
#define OPSMITH_STORE_ALIGN OPSMITH_SPELT(StoreAlign, DataCopy)
#define OPSMITH_LOAD_UNALIGN OPSMITH_SPELT(LoadUnAlign, DataCopyUnAlign)
#define OPSMITH_STORE_UNALIGN OPSMITH_SPELT(StoreUnAlign, DataCopyUnAlign)
#define OPSMITH_LOAD_PRE OPSMITH_SPELT(LoadUnAlignPre, DataCopyUnAlignPre)
#define OPSMITH_STORE_POST OPSMITH_SPELT(StoreUnAlignPost, DataCopyUnAlignPost)

// One register.

template <typename T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, typename U>
OPSMITH_HOT void OPSMITH_LOAD_ALIGN(U& dst, T* address, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    load(__func__, operandOf<T>(dst), address, LOADED<dist>, site);
}
template <typename T = DefaultType, PostLiteral post, LoadDist dist = LoadDist::DIST_NORM, typename U>
OPSMITH_HOT void OPSMITH_LOAD_ALIGN(U& dst, T*& address, int32_t stride, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    load(__func__, operandOf<T>(dst), advanced<post>(address, stride * sizeof(T)), LOADED<dist>, site);
}
template <typename T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, typename U>
OPSMITH_HOT void OPSMITH_LOAD_ALIGN(U& dst, T* address, AddrReg offset, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    load(__func__, singleOf<T>(dst), past(address, offset.bytes), LOADED<dist>, site);
}

template <typename T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, typename U>
OPSMITH_HOT void OPSMITH_STORE_ALIGN(T* address, U& src, MaskReg& mask, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    store(__func__, address, operandOf<T>(src), STORED<dist, T>, mask, site);
}
template <typename T = DefaultType, PostLiteral post, StoreDist dist = StoreDist::DIST_NORM, typename U>
OPSMITH_HOT void OPSMITH_STORE_ALIGN(T*& address, U& src, int32_t stride, MaskReg& mask, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    store(__func__, advanced<post>(address, stride * sizeof(T)), operandOf<T>(src), STORED<dist, T>, mask, site);
}
template <typename T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, typename U>
OPSMITH_HOT void OPSMITH_STORE_ALIGN(T* address, U& src, AddrReg offset, MaskReg& mask, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    store(__func__, past(address, offset.bytes), singleOf<T>(src), STORED<dist, T>, mask, site);
}

// Two registers, of the even and the odd elements. The store ignores its mask.

template <typename T = DefaultType, LoadDist dist, typename U>
OPSMITH_HOT void OPSMITH_LOAD_ALIGN(U& even, U& odd, T* address, AddrReg offset = {}, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    loadDeinterleaved(__func__, *singleOf<T>(even).vectors, odd, past(address, offset.bytes),
                      INTERLEAVED_SIZE<dist, LoadDist::DIST_DINTLV_B8>, site);
}
template <typename T = DefaultType, PostLiteral post, LoadDist dist, typename U>
OPSMITH_HOT void OPSMITH_LOAD_ALIGN(U& even, U& odd, T*& address, int32_t stride, OPSMITH_SITE)
{
    OPSMITH_LOAD_ALIGN<T, dist>(even, odd, (T*)opsmith::reg::advanced<post>(address, stride * sizeof(T)), AddrReg(),
                                site);
}

template <typename T = DefaultType, StoreDist dist, typename U>
OPSMITH_HOT void OPSMITH_STORE_ALIGN(T* address, U& even, U& odd, AddrReg offset, MaskReg&, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    storeInterleaved(__func__, past(address, offset.bytes), *singleOf<T>(even).vectors, odd,
                     INTERLEAVED_SIZE<dist, StoreDist::DIST_INTLV_B8>, site);
}
template <typename T = DefaultType, StoreDist dist, typename U>
OPSMITH_HOT void OPSMITH_STORE_ALIGN(T* address, U& even, U& odd, MaskReg& mask, OPSMITH_SITE)
{
    OPSMITH_STORE_ALIGN<T, dist>(address, even, odd, AddrReg(), mask, site);
}

// Eight blocks, a stride apart.

template <typename T = DefaultType, DataCopyMode mode, typename U>
OPSMITH_HOT void OPSMITH_LOAD_ALIGN(U& dst, T* address, uint32_t blockStride, MaskReg& mask, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    loadBlocks(__func__, *singleOf<T>(dst).vectors, address, int16_t(blockStride), mask, site);
}
template <typename T = DefaultType, DataCopyMode mode, PostLiteral post, typename U>
OPSMITH_HOT void OPSMITH_LOAD_ALIGN(U& dst, T*& address, uint32_t blockStride, uint32_t repeatStride, MaskReg& mask,
                                    OPSMITH_SITE)
{
    T* const start = (T*)opsmith::reg::advanced<post>(address, int16_t(repeatStride) * ONE_BLK_SIZE);
    OPSMITH_LOAD_ALIGN<T, mode>(dst, start, blockStride, mask, site);
}

template <typename T = DefaultType, DataCopyMode mode, typename U>
OPSMITH_HOT void OPSMITH_STORE_ALIGN(T* address, U& src, uint32_t blockStride, MaskReg& mask, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    storeBlocks(__func__, address, singleOf<T>(src), int16_t(blockStride), mask, site);
}
template <typename T = DefaultType, DataCopyMode mode, PostLiteral post, typename U>
OPSMITH_HOT void OPSMITH_STORE_ALIGN(T*& address, U& src, uint32_t blockStride, uint32_t repeatStride, MaskReg& mask,
                                     OPSMITH_SITE)
{
    T* const start = (T*)opsmith::reg::advanced<post>(address, int16_t(repeatStride) * ONE_BLK_SIZE);
    OPSMITH_STORE_ALIGN<T, mode>(start, src, blockStride, mask, site);
}

// Masks. Their strides are in bytes.

template <typename T, MaskDist dist = MaskDist::DIST_NORM>
OPSMITH_HOT void OPSMITH_LOAD_ALIGN(MaskReg& mask, T* address, OPSMITH_SITE)
{
    opsmith::reg::loadMask(__func__, mask, address, opsmith::reg::MASK_BITS<dist>, site);
}
template <typename T, MaskDist dist = MaskDist::DIST_NORM>
OPSMITH_HOT void OPSMITH_LOAD_ALIGN(MaskReg& mask, T* address, AddrReg offset, OPSMITH_SITE)
{
    OPSMITH_LOAD_ALIGN<T, dist>(mask, (T*)opsmith::reg::past(address, offset.bytes), site);
}
template <typename T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>
OPSMITH_HOT void OPSMITH_LOAD_ALIGN(MaskReg& mask, T*& address, int32_t stride, OPSMITH_SITE)
{
    OPSMITH_LOAD_ALIGN<T, dist>(mask, (T*)opsmith::reg::advanced<post>(address, stride), site);
}

template <typename T, MaskDist dist = MaskDist::DIST_NORM>
OPSMITH_HOT void OPSMITH_STORE_ALIGN(T* address, MaskReg& mask, OPSMITH_SITE)
{
    static_assert(dist != MaskDist::DIST_DS, "a mask is stored with DIST_NORM or DIST_PACK");
    opsmith::reg::storeMask(__func__, address, mask, opsmith::reg::MASK_BITS<dist>, nullptr, site);
}
template <typename T, MaskDist dist = MaskDist::DIST_NORM>
OPSMITH_HOT void OPSMITH_STORE_ALIGN(T* address, MaskReg& mask, AddrReg offset, OPSMITH_SITE)
{
    OPSMITH_STORE_ALIGN<T, dist>((T*)opsmith::reg::past(address, offset.bytes), mask, site);
}
template <typename T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>
OPSMITH_HOT void OPSMITH_STORE_ALIGN(T*& address, MaskReg& mask, int32_t stride, OPSMITH_SITE)
{
    OPSMITH_STORE_ALIGN<T, dist>((T*)opsmith::reg::advanced<post>(address, stride), mask, site);
}
template <typename T>
OPSMITH_HOT void OPSMITH_STORE_UNALIGN(T*& address, MaskReg& mask, UnalignReg& unaligned, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "a mask is stored unaligned for a dtype of 16 or 32 bits");
    constexpr int bits = VECTOR_BYTES / sizeof(T);
    storeMask(__func__, advanced<PostLiteral::POST_MODE_UPDATE>(address, bits / 8), mask, bits, &unaligned, site);
}

// At any address.

template <typename T>
OPSMITH_HOT void OPSMITH_LOAD_PRE(UnalignReg& unaligned, T* address, AddrReg offset = {})
{
    opsmith::reg::prepareLoad(unaligned, opsmith::reg::past(address, offset.bytes));
}
template <typename T = DefaultType, typename U>
OPSMITH_HOT void OPSMITH_LOAD_UNALIGN(U& dst, UnalignReg& unaligned, T* address, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    loadUnaligned(__func__, singleOf<T>(dst), &unaligned, address, VECTOR_BYTES, site);
}
template <typename T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, typename U>
OPSMITH_HOT void OPSMITH_LOAD_UNALIGN(U& dst, UnalignReg& unaligned, T*& address, uint32_t stride, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    static_assert(post == PostLiteral::POST_MODE_UPDATE, "an unaligned load with a stride takes POST_MODE_UPDATE");
    const int64_t bytes = int32_t(stride) * sizeof(T);
    loadUnaligned(__func__, operandOf<T>(dst), &unaligned, advanced<post>(address, bytes), bytes, site);
}
template <typename T = DefaultType, typename U>
OPSMITH_HOT void OPSMITH_LOAD_UNALIGN(U& dst, UnalignReg& unaligned, T*& address, AddrReg& offset, uint32_t,
                                      OPSMITH_SITE)
{
    OPSMITH_LOAD_UNALIGN(dst, unaligned, (T*)opsmith::reg::past(address, offset.bytes), site);
}

template <typename T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, typename U>
OPSMITH_HOT void OPSMITH_STORE_UNALIGN(T*& address, U& src, UnalignReg& unaligned, uint32_t count, OPSMITH_SITE)
{
    opsmith::reg::storeUnaligned(__func__, address, opsmith::reg::operandOf<T>(src), &unaligned, count * sizeof(T),
                                 site);
    if (post == PostLiteral::POST_MODE_UPDATE) address += count;
}
template <typename T, PostLiteral post = PostLiteral::POST_MODE_UPDATE>
OPSMITH_HOT void OPSMITH_STORE_POST(T*& address, UnalignReg& unaligned, int32_t stride, OPSMITH_SITE)
{
    opsmith::reg::finishStore(__func__, unaligned, opsmith::reg::advanced<post>(address, stride * sizeof(T)), site);
}

template <typename T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, typename U>
OPSMITH_HOT void OPSMITH_STORE_UNALIGN(T*& address, U& src, UnalignReg& unaligned, AddrReg& offset, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    storeUnaligned(__func__, past(address, offset.bytes), singleOf<T>(src), &unaligned, VECTOR_BYTES, site);
    offset.bytes += VECTOR_BYTES;
}
template <typename T>
OPSMITH_HOT void OPSMITH_STORE_POST(T*& address, UnalignReg& unaligned, AddrReg& offset, OPSMITH_SITE)
{
    opsmith::reg::finishStore(__func__, unaligned, opsmith::reg::past(address, offset.bytes), site);
}

// After a Squeeze.
template <typename T = DefaultType, PostLiteral post = PostLiteral::POST_MODE_UPDATE, typename U>
OPSMITH_HOT void OPSMITH_STORE_UNALIGN(T* base, U& src, UnalignReg& unaligned, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    storeSqueezed(__func__, base, singleOf<T>(src), unaligned, post == PostLiteral::POST_MODE_UPDATE, site);
}
template <typename T>
OPSMITH_HOT void OPSMITH_STORE_POST(T* base, UnalignReg& unaligned, OPSMITH_SITE)
{
    opsmith::reg::finishStore(__func__, unaligned, opsmith::reg::past(base, opsmith::specialRegisters().squeezedBytes),
                              site);
}

// By index.

template <typename T = DefaultType, typename Stored, typename Index = DefaultType, typename S, typename V>
OPSMITH_HOT void OPSMITH_SPELT(Gather, DataCopyGather)(S& dst, Stored* base, V& indices, MaskReg& mask, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    gather(__func__, operandOf<T>(dst), base, sizeof(Stored), operandOf<Index>(indices), mask, site);
}
template <typename T = DefaultType, typename U, typename S>
OPSMITH_HOT void OPSMITH_SPELT(GatherB, DataCopyGatherB)(U& dst, T* base, S& offsets, MaskReg& mask, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    gatherBlocks(__func__, *singleOf<T>(dst).vectors, base, *singleOf<uint32_t>(offsets).vectors, mask, site);
}
template <typename T = DefaultType, typename Index = DefaultType, typename S, typename V>
OPSMITH_HOT void OPSMITH_SPELT(Scatter, DataCopyScatter)(T* base, S& src, V& indices, MaskReg& mask, OPSMITH_SITE)
{
    using namespace opsmith::reg;
    scatter(__func__, base, operandOf<T>(src), operandOf<Index>(indices), mask, site);
}

}  // namespace AscendC::Reg
