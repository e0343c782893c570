// LocalTensor and GlobalTensor.
#pragma once
#include "opsmith/abi/basic.h"
#include "opsmith/abi/buffers.h"
#include "opsmith/abi/copy.h"
#include "opsmith/basic/placement.h"
#include "opsmith/basic/std.h"
#include "opsmith/library_options.h"

namespace AscendC {
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT };
enum class CacheRwMode { READ = 1, WRITE, RW };

using TTagType = int32_t;

struct ShapeInfo {
    ShapeInfo() = default;
    ShapeInfo(uint8_t rank, const uint32_t sizes[], uint8_t originalRank, const uint32_t originalSizes[],
              DataFormat format)
        : shapeDim(rank), originalShapeDim(originalRank), dataFormat(format)
    {
        for (int axis = 0; axis < rank && axis < K_MAX_DIM; ++axis) shape[axis] = sizes[axis];
        for (int axis = 0; axis < originalRank && axis < K_MAX_DIM; ++axis) originalShape[axis] = originalSizes[axis];
    }
    ShapeInfo(uint8_t rank, const uint32_t sizes[], DataFormat format = DataFormat::ND)
        : ShapeInfo(rank, sizes, rank, sizes, format)
    {
    }
    uint32_t shape[K_MAX_DIM] = {}, originalShape[K_MAX_DIM] = {};
    uint8_t shapeDim = 0, originalShapeDim = 0;
    DataFormat dataFormat = DataFormat::ND;
    uint8_t unused = 0;  // so that equal shapes have equal bytes
};

inline uint64_t GetShapeSize(const ShapeInfo& info)
{
    uint64_t size = 1;
    for (int axis = 0; axis < info.shapeDim; ++axis) size *= info.shape[axis];
    return size;
}

// A tensor only points to its shape, so that it stays cheap to copy.
#define OPSMITH_SHAPE_MEMBERS                                                                  \
    const ShapeInfo* shapeInfo = nullptr;                                                      \
    void SetShapeInfo(const ShapeInfo& info)                                                   \
    {                                                                                          \
        shapeInfo = static_cast<const ShapeInfo*>(opsmith::basic::intern(&info, sizeof info)); \
    }                                                                                          \
    ShapeInfo GetShapeInfo() const { return shapeInfo ? *shapeInfo : ShapeInfo(); }

// What `a + b` and its kin give. Assigning it to a tensor makes the call.
template <typename T>
struct TensorExpression;

template <typename T>
class LocalTensor {
public:
    using PrimType = T;
    union {
        opsmith::View view;
        opsmith::Placement address_;
    };
    OPSMITH_SHAPE_MEMBERS

    constexpr LocalTensor() : view() {}
    OPSMITH_HOT explicit LocalTensor(opsmith::View view) : view(view) {}
    LocalTensor(TPosition position, uint32_t address, uint32_t count, OPSMITH_SITE)
        : view(opsmith::viewAt(opsmith::spaceAt(position), address, opsmith::bytesOf<T>(count), site))
    {
        opsmith::labelsOf(view.buffer).position = uint8_t(position);
    }
    template <typename U>
    void operator=(const TensorExpression<U>& expression) const
    {
        expression.assignTo(*this, opsmith::Site::ofCaller());
    }

    OPSMITH_HOT T GetValue(uint32_t index, OPSMITH_SITE) const
    {
        T value;
        opsmith::getValue(&value, view, int64_t(index) * sizeof(T), sizeof(T), site);
        return value;
    }
    template <typename U>
    OPSMITH_HOT void SetValue(uint32_t index, const U value, OPSMITH_SITE) const
    {
        const T element = static_cast<T>(value);
        opsmith::setValue(view, int64_t(index) * sizeof(T), &element, sizeof(T), site);
    }
    T& operator()(uint32_t index) const { return reinterpret_cast<T*>(opsmith::pointerTo(view))[index]; }

    OPSMITH_HOT LocalTensor operator[](uint32_t offset) const
    {
        int64_t skipped = opsmith::bytesOf<T>(offset);
        return LocalTensor(
            {view.address + skipped, uint32_t(skipped < view.bytes ? view.bytes - skipped : 0), view.buffer});
    }
    template <typename U>
    LocalTensor<U> ReinterpretCast() const
    {
        return LocalTensor<U>(view);
    }
    template <typename U>
    void SetAddrWithOffset(const LocalTensor<U>& source, uint32_t offset)
    {
        view = source[offset].view;
    }
    void SetAddr(const TBuffAddr& place) { address_ = place; }
    void InitBuffer(uint32_t address, uint32_t count)
    {
        address_.bufferAddr = address;
        SetSize(count);
    }
    TBufHandle GetBufferHandle() const { return opsmith::pointerTo(view); }

    uint32_t GetSize() const { return uint64_t(view.bytes) * 8 / opsmith::Element<T>::bits; }
    void SetSize(uint32_t count) { view.bytes = opsmith::bytesOf<T>(count); }
    int32_t GetPosition() const { return opsmith::labelsOf(view.buffer).position; }
    void SetUserTag(TTagType tag) const { opsmith::labelsOf(view.buffer).userTag = tag; }
    TTagType GetUserTag() const { return opsmith::labelsOf(view.buffer).userTag; }
    uint32_t GetLength() const { return view.bytes; }
    // ascend950 bounds the tensor by as many elements, and so ATVOSS passes a count of those.
    void SetBufferLen(uint32_t bytes, OPSMITH_SITE)
    {
        if (OPSMITH_ARCH_3510) view = opsmith::boundedView(view, opsmith::bytesOf<T>(bytes), site);
        view.bytes = bytes;
    }
    uint64_t GetPhyAddr(uint32_t offset = 0) const
    {
        return uint64_t(opsmith::pointerTo(view) + opsmith::bytesOf<T>(offset));
    }
};

template <typename T>
class GlobalTensor {
public:
    using PrimType = T;
    union {
        uint8_t* address = nullptr;
        T* address_;  // CANN's name for it
    };
    OPSMITH_SHAPE_MEMBERS

    // As on the chip, the size is only kept for GetSize. Bounds are those of the whole tensor.
    void SetGlobalBuffer(const T* buffer, uint64_t count = 0)
    {
        address = (uint8_t*)buffer;
        size = count;
    }
    uint64_t GetSize() const { return size; }
    T* GetPhyAddr(uint64_t offset = 0) const { return (T*)(*this)[offset].address; }

    OPSMITH_HOT T GetValue(uint64_t index, OPSMITH_SITE) const
    {
        T value;
        opsmith::getValue(&value, address + index * sizeof(T), sizeof(T), site);
        return value;
    }
    OPSMITH_HOT void SetValue(uint64_t index, T value, OPSMITH_SITE) const
    {
        opsmith::setValue(address + index * sizeof(T), &value, sizeof(T), site);
    }
    T& operator()(uint64_t index) const { return reinterpret_cast<T*>(address)[index]; }

    OPSMITH_HOT GlobalTensor operator[](uint64_t offset) const
    {
        GlobalTensor rest;
        rest.address = address + opsmith::bytesOf<T>(offset);
        rest.size = size > offset ? size - offset : 0;
        return rest;
    }
    template <typename U>
    GlobalTensor<U> ReinterpretCast() const
    {
        GlobalTensor<U> other;
        other.SetGlobalBuffer((U*)address, size * opsmith::Element<T>::bits / opsmith::Element<U>::bits);
        return other;
    }
    template <CacheRwMode use = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode mode)
    {
        opsmith::hintL2(address, mode == CacheMode::CACHE_MODE_DISABLE, use != CacheRwMode::WRITE,
                        use != CacheRwMode::READ);
    }

private:
    uint64_t size = 0;
};

template <typename T>
class TensorDesc {
public:
    void SetShapeAddr(uint64_t* room) { shape = room; }
    uint64_t GetDim() const { return rank; }
    uint64_t GetIndex() const { return index; }
    uint64_t GetShape(uint32_t axis) const { return shape[axis]; }
    T* GetDataPtr() const { return data; }
    GlobalTensor<T> GetDataObj() const
    {
        uint64_t count = 1;
        for (uint64_t axis = 0; axis < rank; ++axis) count *= shape[axis];
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(data, count);
        return tensor;
    }

private:
    friend class ListTensorDesc;
    uint64_t rank = 0, index = 0;
    uint64_t* shape = nullptr;
    T* data = nullptr;
};

// A dynamic port: where the pointers start, then each tensor's rank and shape, then the pointers.
class ListTensorDesc {
public:
    ListTensorDesc(void* table = nullptr, uint32_t = ~0U, uint32_t = ~0U) { Init(table); }
    void Init(void* table, uint32_t = ~0U, uint32_t = ~0U) { words = static_cast<uint64_t*>(table); }

    uint32_t GetSize() const
    {
        uint32_t count = 0;
        while (description(count) < pointers()) ++count;
        return count;
    }
    template <typename T>
    T* GetDataPtr(uint32_t index) const
    {
        return (T*)pointers()[index];
    }
    template <typename T>
    void GetDesc(TensorDesc<T>& desc, uint32_t index) const
    {
        const uint64_t* found = description(index);
        desc.rank = uint32_t(*found);
        desc.index = index;
        desc.data = GetDataPtr<T>(index);
        for (uint64_t axis = 0; desc.shape && axis < desc.rank; ++axis) desc.shape[axis] = found[1 + axis];
    }

private:
    const uint64_t* pointers() const { return words + words[0] / sizeof *words; }
    const uint64_t* description(uint32_t index) const
    {
        const uint64_t* word = words + 1;
        while (index--) word += 1 + uint32_t(*word);
        return word;
    }
    uint64_t* words;
};

}  // namespace AscendC
